// Package conformance is the one test suite that every backend must pass.
//
// It compares the backend with a plain float64 transform of its own, which is in
// turn checked against known pairs and gonum's FFT. With -short it leaves
// out the large cases.
package conformance

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/spectrum/spectrum/signal"
)

// The bounds on relative L2 error.
const (
	singleBound = 1e-6
	doubleBound = 1e-14
)

// Run tests b.
func Run(t *testing.T, b signal.Backend) {
	t.Run("fft", func(t *testing.T) { testFFT(t, b) })
	t.Run("dft", func(t *testing.T) { testDFT(t, b) })
	t.Run("sigmoid", func(t *testing.T) { testSigmoid(t, b) })
	t.Run("special values", func(t *testing.T) { testSpecialValues(t, b) })
	t.Run("refusals", func(t *testing.T) { testRefusals(t, b) })
	t.Run("concurrent", func(t *testing.T) { testConcurrent(t, b) })
	t.Run("power", func(t *testing.T) { testPower(t, b) })
	t.Run("power stops", func(t *testing.T) { testPowerStops(t, b) })
}

// noise returns n values that depend only on the seed and that float32 holds exactly.
func noise(n int, seed uint64) []complex128 {
	random := rand.New(rand.NewPCG(seed, 0))
	x := make([]complex128, n)
	for i := range x {
		x[i] = complex128(complex(random.Float32()-0.5, random.Float32()-0.5))
	}
	return x
}

// relativeError returns ‖got - want‖₂ / ‖want‖₂.
func relativeError(got, want []complex128) float64 {
	var wrong, whole float64
	for i := range want {
		wrong = math.Hypot(wrong, cmplx.Abs(got[i]-want[i]))
		whole = math.Hypot(whole, cmplx.Abs(want[i]))
	}
	return wrong / max(whole, math.SmallestNonzeroFloat64)
}

func checkError(t *testing.T, what string, got, want []complex128, bound float64) {
	t.Helper()
	if e := relativeError(got, want); e > bound || math.IsNaN(e) {
		t.Errorf("%s: relative error %.3g, want under %g", what, e, bound)
	}
}
