package conformance

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
)

func TestOracleKnowsACosine(t *testing.T) {
	for _, n := range []int{16, 128, 1000} {
		x, want := make([]complex128, n), make([]complex128, n)
		for i := range x {
			x[i] = complex(math.Cos(2*math.Pi*float64(i%8)/8), 0)
		}
		want[n/8], want[n-n/8] = complex(float64(n)/2, 0), complex(float64(n)/2, 0)
		checkError(t, fmt.Sprint("length ", n), forward(x), want, 2e-15)
	}
}

func TestOracleAgreesWithGonum(t *testing.T) {
	for _, n := range []int{1, 2, 7, 64, 65, 101, 512, 1000} {
		x := noise(n, 1)
		checkError(t, fmt.Sprint("length ", n), forward(x), fourier.NewCmplxFFT(n).Coefficients(nil, x), 1e-13)
	}
}
