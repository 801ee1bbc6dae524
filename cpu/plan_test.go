package cpu

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

func on(isa kernel.ISA) Option { return func(o *options) { o.isa = isa } }

func noiseOf[C Complex](n int) []C {
	random, x := rand.New(rand.NewPCG(uint64(n), 0)), make([]C, n)
	for i := range x {
		x[i] = C(complex(random.Float32()-0.5, random.Float32()-0.5))
	}
	return x
}

func quickErr[C Complex](n int, isa kernel.ISA) float64 {
	x := noiseOf[C](n)
	y := make([]C, n)
	p, _ := NewPlan[C](n, on(isa))
	p.Forward(y, x)
	w := newRoots(n)
	var e, s float64
	for i := range min(n, 40) {
		k := i * 7919 % n
		var sum complex128
		for j, v := range x {
			sum += complex128(v) * w.at(j*k%n)
		}
		e += math.Pow(cmplx.Abs(sum-complex128(y[k])), 2)
		s += math.Pow(cmplx.Abs(sum), 2)
	}
	return math.Sqrt(e / s)
}

func TestQuick(t *testing.T) {
	for _, isa := range kernel.Available() {
		bad := 0
		for n := 1; n < 70000 && bad < 10; n += 1 + n/300*n/30 {
			a, b := quickErr[complex64](n, isa), quickErr[complex128](n, isa)
			if !(a < 5e-7 && b < 3e-14) {
				r := chooseRecipe(toolkitOf[float32](isa), n)
				t.Error(isa, n, a, b, fmt.Sprint(r.columns, r.rows, r.fused))
				bad++
			}
		}
	}
}
