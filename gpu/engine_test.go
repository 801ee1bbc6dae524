package gpu

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/spectrum/spectrum/internal/tensortest"
	"github.com/spectrum/spectrum/signal/tensor"
)

func TestEngine(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		e := newEngine(d)
		defer e.Close()
		tensortest.Run(t, e)
	})
}

func TestRowSearch(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) { tensortest.RunSearch(t, newEngine(d)) })
}

func TestEngineServesManyGoroutines(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		e := newEngine(d)
		t.Cleanup(e.Close)
		tensortest.RunConcurrent(t, e)
	})
}

func TestEngineTilings(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		for _, only := range productTilings() {
			t.Run(fmt.Sprint(only.m), func(t *testing.T) {
				e := newEngine(d)
				defer e.Close()
				e.tilings = []tiling{only}
				tensortest.RunProducts(t, e)
			})
		}
	})
}

func TestEngineRefusals(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		e := newEngine(d)
		if _, err := tensor.New(e, tensor.Float64, 1); err == nil {
			t.Error("a float64 tensor is accepted")
		}
		open, err1 := tensor.New(e, tensor.Float32, 4)
		closed, err2 := tensor.New(e, tensor.Float32, 4)
		if err := errors.Join(err1, err2, closed.Close(), closed.Close()); err != nil {
			t.Fatal(err)
		}
		defer open.Close()
		for _, err := range []error{tensor.Neg(open, closed), tensor.Download(make([]float32, 4), closed)} {
			if !errors.Is(err, errTensorClosed) {
				t.Errorf("using a closed tensor gives %v", err)
			}
		}
		if err := errors.Join(tensor.Neg(open, open), e.Sync()); err != nil {
			t.Errorf("after those errors: %v", err)
		}
		if e.Close(); tensor.Neg(open, open) == nil {
			t.Error("a closed engine still works")
		}
	})
}

func TestEngineDividesByMultiplying(t *testing.T) {
	for _, length := range []int{1, 2, 3, 7, 641, 1 << 16, 1<<16 + 1, 1<<30 + 1, math.MaxInt32} {
		axis := newMapAxis(length)
		last := math.MaxInt32 / length * length
		for _, n := range []int{0, length - 1, length, last - 1, last, math.MaxInt32} {
			if got := (uint32(uint64(n)*uint64(axis.multiplier)>>32) + uint32(n)) >> axis.shift; int(got) != n/length {
				t.Errorf("%d/%d gives %d", n, length, got)
			}
		}
	}
}
