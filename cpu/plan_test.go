package cpu

import (
	"context"
	"math/cmplx"
	"testing"
)

func TestMatchesDFT(t *testing.T) {
	for n := 1; n < 20; n++ {
		x := make([]complex128, n)
		for i := range x {
			x[i] = complex(float64(i*i%7), float64(i))
		}
		a, b := make([]complex128, n), make([]complex128, n)
		_, _ = New().Transform64(context.Background(), "dft", a, x)
		_, _ = New().Transform64(context.Background(), "fft", b, x)
		for i := range a {
			if cmplx.Abs(a[i]-b[i]) > 1e-9 {
				t.Fatal(n, i)
			}
		}
	}
}
