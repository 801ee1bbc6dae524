package conformance

import (
	"math"
	"testing"

	"github.com/spectrum/spectrum/signal"
)

func testSigmoid(t *testing.T, b signal.Backend) {
	x := signal.Samples{Values: []complex128{1e30, -1e30, complex(math.Inf(1), 0), complex(math.Inf(-1), 0), -80, -20, -0.5}}
	for i := range 10001 {
		x.Values = append(x.Values, complex(float64(i), 0))
	}
	bounds := map[signal.Precision]float64{signal.Float32: singleBound}
	if b.Device().Double {
		bounds[signal.Float64] = doubleBound
	}
	for precision, bound := range bounds {
		got, _, err := signal.Transform(t.Context(), b, signal.Sigmoid, precision, x)
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range x.Values {
			// The tiny term lets a result that should be 0 be as small as float32 allows.
			if want := 1 / (1 + math.Exp(-real(v))); math.Abs(real(got.Values[i])-want) > bound*want+1e-37 {
				t.Fatalf("the sigmoid of %g in %s is %g, want %g", real(v), precision, real(got.Values[i]), want)
			}
		}
	}
}
