package tensortest

import (
	"math"
	"testing"

	"github.com/spectrum/spectrum/signal/tensor"
)

// accuracyCases sweep each function over the whole range of a float type.
func accuracyCases() (cases []property) {
	for op := range tensor.NumOps {
		if _, ok := analytic(op, 0, 0); ok {
			cases = append(cases, property{"accuracy of " + op.String(), func(c *trial) { checkAccuracy(c, op) }})
		}
	}
	return append(cases, property{"sigmoid of a ramp and of huge values", checkSigmoid})
}

// anywhere draws from every binade, and densely where functions change their method.
func (c *trial) anywhere() float64 {
	lowest, highest, overflow := -126, 127, 92.0
	if c.typ == tensor.Float64 {
		lowest, highest, overflow = -1022, 1023, 750
	}
	if c.engine.Double() { // the CPU, which also has subnormal numbers
		lowest -= 20
	}
	v := [...]float64{
		math.Ldexp(1+c.Float64(), lowest+c.IntN(highest-lowest)),
		math.Ldexp(1+c.Float64(), c.IntN(60)-30),
		overflow * c.Float64(),
		4 * c.Float64(),
		1 + math.Ldexp(c.NormFloat64(), -c.IntN(24)),
	}[c.IntN(5)]
	if v = when(c.oneIn(2), v, -v); c.typ == tensor.Float32 {
		return float64(float32(v))
	}
	return v
}

func checkAccuracy(c *trial, op tensor.Op) {
	n := 20_000
	if testing.Short() {
		n = 3000
	}
	c.dense = true
	dst := c.array(n)
	sweep := func(draw func() float64) {
		x, y, step := c.arrayOf(c.typ, draw, []int{n}), c.arrayOf(c.typ, draw, []int{n}), op.Step()
		if op.Binary() {
			step = op.With(y.Tensor)
		}
		c.must(tensor.Apply(dst.Tensor, x.Tensor, step))
		c.expectStep(dst, op, func(i []int) (float64, float64) { return x.at(i...), y.at(i...) })
	}
	sweep(c.anywhere)
	if op < tensor.OpSin || op > tensor.OpTan {
		return
	}
	// Engines have a quicker path for a run of angles that are all small.
	sweep(func() float64 { return math.Mod(c.anywhere(), 1<<20) })
	sweep(func() float64 { return -math.Abs(c.anywhere()) })
	if turn := 0.0; c.typ == tensor.Float32 {
		// The floats nearest to multiples of π/2 leave the least after reduction.
		sweep(func() float64 { turn++; return float64(float32(turn * math.Pi / 2)) })
	}
}

// checkQuotients divides int32 values of every size, most of them next to a multiple of the divisor.
func checkQuotients(c *trial) {
	const n = 5000
	anySize := func() int32 { return int32(c.Uint32()) >> c.IntN(32) }
	xs, ys := make([]float64, n), make([]float64, n)
	for i := range n {
		x, y := anySize(), anySize()
		if y != 0 && !c.oneIn(4) {
			x = x/y*y + c.Int32N(3) - 1
		}
		xs[i], ys[i] = when(c.oneIn(9), c.extreme(), float64(x)), when(c.oneIn(9), c.extreme(), float64(y))
	}
	dst, x, y := c.array(n), c.of(xs, n), c.of(ys, n)
	c.must(tensor.Div(dst.Tensor, x.Tensor, y.Tensor))
	c.expectStep(dst, tensor.OpDiv, func(i []int) (float64, float64) { return x.at(i...), y.at(i...) })
}

func checkSigmoid(c *trial) {
	values := []float64{1e30, -1e30, math.Inf(1), math.Inf(-1), -87, -20}
	want := []float64{1, 0, 1, 0, 1.6458114310822737e-38, 2.0611536181902037e-9}
	for i := range 10_001 {
		values, want = append(values, float64(i)), append(want, 1/(1+math.Exp(-float64(i))))
	}
	values[0], values[1] = float64(float32(values[0])), float64(float32(values[1]))
	x := c.literal(c.typ, values, len(values))
	c.must(tensor.Sigmoid(x.Tensor, x.Tensor))
	c.expectValues(x, tolerance{units: 4}, want...)
}
