package gpu

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spectrum/spectrum/internal/raw"
)

// addProgram adds a constant to each of count integers, possibly in place.
var addProgram = Program{Entry: "add", Threads: 32, Source: `
typedef struct { uint count; int amount; } AddParams;
KERNEL add(INOUT(int, to, 0), INOUT(int, from, 1), PARAMS(AddParams, p, 2)) {
  if (GLOBAL_ID < p.count) to[GLOBAL_ID] = from[GLOBAL_ID] + p.amount;
}`}

// A rig makes objects on a device that last as long as a test.
type rig struct {
	testing.TB
	*Device
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) queue() *Queue {
	r.Helper()
	q, err := r.NewQueue()
	r.must(err)
	r.Cleanup(q.Close)
	return q
}

func (r rig) buffer(size int, host bool) Buffer {
	r.Helper()
	b, err := r.allocate(size, host)
	r.must(err)
	r.Cleanup(b.Close)
	return b
}

func (r rig) kernel(p Program) *Kernel {
	r.Helper()
	k, err := r.Compile(p)
	r.must(err)
	return k
}

func (r rig) add(q *Queue, to, from Buffer, amount int32) {
	k, count := r.kernel(addProgram), from.Len()/4
	q.Launch(k, k.Groups(count), Params(&[2]int32{int32(count), amount}), to, from)
}

func (r rig) expect(q *Queue, b Buffer, want []int32) {
	r.Helper()
	got := make([]int32, len(want))
	r.must(q.Read(raw.Bytes(got), b))
	for i := range want {
		if got[i] != want[i] {
			r.Fatalf("value %d is %d, want %d", i, got[i], want[i])
		}
	}
}

func counting(n int, first int32) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = first + int32(i)
	}
	return values
}

func eachRig(t *testing.T, test func(rig)) {
	eachDevice(t, func(t *testing.T, d *Device) { test(rig{t, d}) })
}

func TestQueueWriteThenReadAnySize(t *testing.T) {
	eachRig(t, func(r rig) {
		q, random := r.queue(), rand.NewChaCha8([32]byte{1})
		for _, size := range []int{0, 1, 4, 1023, stagingChunk - 1, stagingChunk, stagingChunk + 5, (stagingSlots+2)*stagingChunk + 2, 7} {
			want, got := make([]byte, size), make([]byte, size)
			_, _ = random.Read(want)
			b := r.buffer(size, false)
			r.must(q.Write(b, want))
			r.must(q.Read(got, b))
			if !bytes.Equal(got, want) {
				r.Errorf("%d bytes came back changed", size)
			}
		}
	})
}

func TestQueueCopiesAndLaunchesOnSlicesOfEveryKind(t *testing.T) {
	eachRig(t, func(r rig) {
		q, n := r.queue(), r.info.Align/4
		for kinds := range 4 {
			from, to := r.buffer(16*n, kinds&1 != 0), r.buffer(16*n, kinds&2 != 0)
			r.must(q.Write(from, raw.Bytes(counting(4*n, 0))))
			r.must(q.Write(to, make([]byte, 16*n)))
			q.Copy(to.Slice(4, 16), from.Slice(8, 16))
			r.add(q, to.Slice(8*n, 12*n), from.Slice(4*n, 8*n), 1000)
			want := make([]int32, 4*n)
			copy(want[1:], []int32{2, 3})
			copy(want[2*n:], counting(n, int32(1000+n)))
			r.expect(q, to, want)
		}
	})
}

func TestQueueKernelSeesEachChangeToHostMemory(t *testing.T) {
	eachRig(t, func(r rig) {
		q, b := r.queue(), r.buffer(400, true)
		for round := range int32(3) {
			copy(View[int32](b), counting(100, round))
			r.add(q, b, b, 5)
			r.must(q.Finish())
			if got := View[int32](b); !slices.Equal(got, counting(100, round+5)) {
				r.Fatalf("round %d gave %v", round, got)
			}
		}
	})
}

func TestQueueEventsOrderQueuesAndTellTime(t *testing.T) {
	eachRig(t, func(r rig) {
		const n, launches = 2048, 10
		first, second, b := r.queue(), r.queue(), r.buffer(4*n, false)
		r.must(first.Write(b, raw.Bytes(counting(n, 0))))
		start := first.Mark()
		defer start.Close()
		for range launches {
			r.add(first, b, b, 1)
		}
		end := first.Mark()
		defer end.Close()
		done := make(chan error)
		end.Then(func(err error) { done <- err })
		second.After(end)
		r.expect(second, b, counting(n, launches))
		r.must(<-done)
		if elapsed := end.Since(start); elapsed <= 0 {
			r.Errorf("%d launches took %v", launches, elapsed)
		}
	})
}

func TestQueueWorkSurvivesClosingItsBuffers(t *testing.T) {
	eachRig(t, func(r rig) {
		q, host, middle, out := r.queue(), r.buffer(4000, true), r.buffer(4000, false), r.buffer(4000, false)
		copy(View[int32](host), counting(1000, 0))
		q.Copy(middle, host)
		r.add(q, out, middle, 7)
		host.Close()
		middle.Close()
		r.expect(q, out, counting(1000, 7))
	})
}

func TestQueuesShareAKernel(t *testing.T) {
	eachRig(t, func(r rig) {
		var group sync.WaitGroup
		r.kernel(addProgram)
		for i := range int32(4) {
			q, b := r.queue(), r.buffer(256, true)
			clear(b.Bytes())
			group.Go(func() {
				for range 20 {
					r.add(q, b, b, i)
				}
				if err := q.Finish(); err != nil || View[int32](b)[63] != 20*i {
					r.Errorf("queue %d summed to %d, error %v", i, View[int32](b)[63], err)
				}
			})
		}
		group.Wait()
	})
}

func TestQueueRefusesMisuseAndRecovers(t *testing.T) {
	eachRig(t, func(r rig) {
		q, k, b, closed := r.queue(), r.kernel(addProgram), r.buffer(64, false), r.buffer(64, false)
		closed.Close()
		params := make([]byte, 8)
		for message, misuse := range map[string]func(){
			"to a buffer of 8":    func() { q.Copy(b.Slice(0, 8), b.Slice(32, 64)) },
			"not a multiple of 4": func() { q.Copy(b, b.Slice(32, 35)) },
			"overlap":             func() { q.Copy(b, b.Slice(4, 16)) },
			"starts at byte 4":    func() { q.Launch(k, 1, params, b.Slice(4, 8), b) },
			"after Close":         func() { q.Launch(k, 1, params, closed, b) },
			"not allocated":       func() { q.Launch(k, 1, params, Buffer{}, b) },
			"4097 bytes":          func() { q.Launch(k, 1, make([]byte, 4097), b, b) },
			"31 buffers":          func() { q.Launch(k, 1, params, make([]Buffer, 31)...) },
			"-1 groups":           func() { q.Launch(k, -1, params, b, b) },
			"takes 3 arguments":   func() { q.Launch(k, 1, params, b) },
			"parameters":          func() { q.Launch(k, 1, params[:4], b, b) },
		} {
			if message == "parameters" && r.info.Driver != "cuda" || message == "takes 3 arguments" && r.info.Driver == "metal" {
				continue // the driver does not know a kernel's arguments so well
			}
			r.must(q.Write(b, raw.Bytes(counting(16, 0))))
			misuse()
			r.add(q, b, b, 1) // skipped
			e := q.Mark()
			marked := e.Wait()
			e.Close()
			if err := q.Finish(); err == nil || !strings.Contains(err.Error(), message) || !errors.Is(marked, err) {
				r.Errorf("Finish gave %v and Wait %v, want %q from both", err, marked, message)
			}
			r.expect(q, b, counting(16, 0))
		}
	})
}

// BenchmarkRoundTrip is the floor under any small job: one launch and one wait.
func BenchmarkRoundTrip(b *testing.B) {
	found, _ := Devices()
	for _, info := range found {
		b.Run(info.Driver+"/"+info.Name, func(b *testing.B) {
			d, err := OpenDevice(info.Driver, info.Index)
			r := rig{b, d}
			r.must(err)
			defer d.Close()
			q, k, data := r.queue(), r.kernel(addProgram), r.buffer(1024, true)
			params := Params(&[2]int32{256, 1})
			for b.Loop() {
				q.Launch(k, k.Groups(256), params, data, data)
				r.must(q.Finish())
			}
		})
	}
}
