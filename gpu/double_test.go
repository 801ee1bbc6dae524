//go:build metaldouble

package gpu

import (
	"errors"
	"fmt"
	"testing"

	"github.com/spectrum/spectrum/internal/dynlib"
)

func init() {
	leaks = func() int {
		var double struct{ Leaks dynlib.Func }
		if err := dynlib.Load([]string{"libmetaldouble.so"}, "MetalDouble", &double); err != nil {
			panic(err)
		}
		return int(int32(double.Leaks.Call()))
	}
}

func doubleRig(t *testing.T) rig {
	d, err := sharedDevice("metal", 0)
	r := rig{t, d}
	r.must(err)
	return r
}

func TestDoubleCommandBufferErrorsReachEveryWaiter(t *testing.T) {
	r := doubleRig(t)
	first, second, b := r.queue(), r.queue(), r.buffer(8, true)
	for code, want := range map[int]error{2: ErrDeviceLost, 3: ErrLaunch, 8: ErrOutOfMemory, 11: ErrDeviceLost} {
		entry := fmt.Sprint("command_buffer_error_", code)
		first.Launch(r.kernel(Program{Entry: entry, Native: true, Source: "kernel void " + entry + "() {}"}), 1, nil)
		first.Flush()
		r.add(first, b, b, 1)
		e := first.Mark()
		second.After(e)
		for _, err := range []error{e.Wait(), second.Finish(), first.Finish()} {
			if !errors.Is(err, want) {
				t.Errorf("code %d gave %v, want %v", code, err, want)
			}
		}
		e.Close()
		r.must(errors.Join(first.Finish(), second.Finish()))
	}
}

func TestDoubleRefusalsAreClearErrors(t *testing.T) {
	r := doubleRig(t)
	if _, err := r.NewBuffer(int(r.info.MaxBuffer)); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("a nil buffer gave %v", err)
	}
	for _, p := range []Program{
		{Entry: "k", Native: true, Threads: 512, Source: "kernel void k() {}"},
		{Entry: "k", Source: "KERNEL k(PARAMS(int, p, 0)) { SHARED_ARRAY(float, a, 4096); SHARED_ARRAY(float, b, 4097); }"},
	} {
		if _, err := r.Compile(p); !errors.Is(err, ErrLimit) {
			t.Errorf("%s gave %v", p.Source, err)
		}
	}
}

func TestDoubleFlushesDenormals(t *testing.T) {
	r := doubleRig(t)
	k := r.kernel(Program{Entry: "square", Threads: 1, Source: "KERNEL square(OUT(float, out, 0), PARAMS(float, x, 1)) { out[0] = x * x; }"})
	q, out := r.queue(), r.buffer(4, true)
	q.Launch(k, 1, Params(new(float32(1e-20))), out)
	r.expect(q, out, []int32{0})
}

func TestDoubleTakesMoreCommandBuffersThanItHasPlaces(t *testing.T) {
	r := doubleRig(t)
	q, b := r.queue(), r.buffer(8, true)
	copy(View[int32](b), counting(2, 0))
	for i := range 1000 {
		if r.add(q, b, b, 1); i > 2*64 {
			q.Flush()
		}
	}
	r.expect(q, b, counting(2, 1000))
}
