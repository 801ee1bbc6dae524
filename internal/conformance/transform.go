package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"sync"
	"testing"

	"github.com/spectrum/spectrum/signal"
)

// guard surrounds each destination, to catch a write outside it.
const guard, guardLength = 7 - 3i, 32

// transform runs op on a copy of x between guards, in the precision of T.
func transform[T complex64 | complex128](t *testing.T, run func(context.Context, signal.Op, []T, []T) (signal.Timing, error),
	op signal.Op, x []complex128, inPlace bool,
) []complex128 {
	t.Helper()
	padded := slices.Repeat([]T{guard}, len(x)+2*guardLength)
	dst := padded[guardLength : guardLength+len(x)]
	src := dst
	if !inPlace {
		src = make([]T, len(x))
	}
	for i, v := range x {
		src[i] = T(v)
	}
	timing, err := run(t.Context(), op, dst, src)
	if err != nil || timing.Backend == "" {
		t.Errorf("%s of %d: error %v, timing %+v", op, len(x), err, timing)
	}
	for i := range guardLength {
		if padded[i] != guard || padded[len(padded)-1-i] != guard {
			t.Errorf("%s of %d wrote outside its destination", op, len(x))
			break
		}
	}
	out, changed := make([]complex128, len(x)), false
	for i, v := range dst {
		out[i] = complex128(v)
		changed = changed || !inPlace && src[i] != T(x[i]) && !cmplx.IsNaN(x[i])
	}
	if changed {
		t.Errorf("%s of %d changed its source", op, len(x))
	}
	return out
}

// checkOp checks op in each precision that b has.
func checkOp(t *testing.T, b signal.Backend, op signal.Op, x, want []complex128, inPlace bool) {
	t.Helper()
	checkError(t, string(op)+" in float32", transform(t, b.Transform, op, x, inPlace), want, singleBound)
	if b.Device().Double {
		checkError(t, string(op)+" in float64", transform(t, b.Transform64, op, x, inPlace), want, doubleBound)
	}
}

// eachLength runs test on the small lengths and, without -short, the large ones.
func eachLength(t *testing.T, small, large []int, test func(t *testing.T, x, spectrum []complex128)) {
	if !testing.Short() {
		small = append(small, large...)
	}
	for _, n := range small {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			x := noise(n, uint64(n))
			test(t, x, forward(x))
		})
	}
}

func testFFT(t *testing.T, b signal.Backend) {
	small := []int{1, 2, 3, 8, 17, 60, 128, 1000, 1009, 4096, 1 << 14}
	large := []int{5, 7, 143, 512, 10007, 44100, 65537, 1 << 20}
	eachLength(t, small, large, func(t *testing.T, x, spectrum []complex128) {
		odd := len(x)%2 == 1
		checkOp(t, b, signal.FFT, x, spectrum, odd)
		checkOp(t, b, signal.IFFT, spectrum, x, !odd)
	})
}

func testDFT(t *testing.T, b signal.Backend) {
	eachLength(t, []int{1, 2, 7, 128, 257}, []int{3001}, func(t *testing.T, x, spectrum []complex128) {
		odd := len(x)%2 == 1
		checkOp(t, b, signal.DFT, x, spectrum, odd)
		checkOp(t, b, signal.DFTRoots, x, spectrum, !odd)
	})
}

// testSpecialValues checks that NaN and infinity spread to the result, and no further.
func testSpecialValues(t *testing.T, b signal.Backend) {
	for _, n := range []int{128, 1009} {
		x := noise(n, 1)
		for _, special := range []float64{math.NaN(), math.Inf(1)} {
			spoilt := slices.Clone(x)
			spoilt[3] = complex(special, 0)
			if sum := transform(t, b.Transform, signal.FFT, spoilt, false)[0]; !cmplx.IsNaN(sum) && !cmplx.IsInf(sum) {
				t.Errorf("length %d: a sum with %v in it is %v", n, special, sum)
			}
		}
		checkOp(t, b, signal.FFT, x, forward(x), false)
	}
}

func testRefusals(t *testing.T, b signal.Backend) {
	x := make([]complex64, 8)
	if _, err := b.Transform(t.Context(), signal.FFT, nil, nil); err == nil {
		t.Error("length 0 was accepted")
	}
	if _, err := b.Transform(t.Context(), signal.FFT, x[:4], x); err == nil {
		t.Error("unequal lengths were accepted")
	}
	if _, err := b.Transform(t.Context(), "fold", x, x); err == nil {
		t.Error("an unknown operation was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long := make([]complex64, 1<<15)
	if _, err := b.Transform(ctx, signal.DFT, long, long); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled DFT returned %v", err)
	}
	if !b.Device().Double {
		wide := make([]complex128, 8)
		if _, err := b.Transform64(t.Context(), signal.FFT, wide, wide); !errors.Is(err, signal.ErrNoDouble) {
			t.Errorf("float64 on a float32 device returned %v", err)
		}
	}
}

func testConcurrent(t *testing.T, b signal.Backend) {
	var group sync.WaitGroup
	for i, n := range []int{128, 128, 1000, 1000} {
		group.Go(func() {
			x := noise(n, uint64(i))
			for range 3 {
				checkOp(t, b, signal.FFT, x, forward(x), false)
			}
		})
	}
	group.Wait()
}
