package tensortest

import (
	"math"
	"slices"

	"github.com/spectrum/spectrum/signal/tensor"
)

func when(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

// naturalLog is math.Log, which on amd64 is wrong for subnormal numbers.
func naturalLog(x float64) float64 {
	if x > 0 && x < 0x1p-1000 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

// nearOverflow extends an exponential function to where math.Exp overflows too early.
func nearOverflow(f func(float64) float64, x, scale float64) float64 {
	if x < 700 {
		return f(x)
	}
	return math.Exp(x/2) * scale * math.Exp(x/2)
}

// analytic returns the functions that an int32 goes through as a float.
func analytic(op tensor.Op, x, y float64) (value float64, ok bool) {
	switch op {
	case tensor.OpSqrt:
		value = math.Sqrt(x)
	case tensor.OpExp:
		value = nearOverflow(math.Exp, x, 1)
	case tensor.OpLog:
		value = naturalLog(x)
	case tensor.OpSin:
		value = math.Sin(x)
	case tensor.OpCos:
		value = math.Cos(x)
	case tensor.OpTan:
		value = math.Sin(x) / math.Cos(x)
	case tensor.OpSinh:
		value = math.Copysign(nearOverflow(math.Sinh, math.Abs(x), 0.5), x)
	case tensor.OpCosh:
		value = nearOverflow(math.Cosh, math.Abs(x), 0.5)
	case tensor.OpTanh:
		value = math.Tanh(x)
	case tensor.OpSigmoid:
		value = when(x < -700, math.Exp(x), 1/(1+math.Exp(-x)))
	case tensor.OpDB:
		value = 20 / math.Ln10 * naturalLog(math.Abs(x))
	case tensor.OpPowerDB:
		value = 10 / math.Ln10 * naturalLog(x)
	case tensor.OpHypot:
		value = math.Hypot(x, y)
	default:
		return 0, false
	}
	return value, true
}

func truncated(v float64) float64 {
	return when(math.IsNaN(v), 0, max(math.MinInt32, min(math.Trunc(v), math.MaxInt32)))
}

// evaluate is the reference for one step.
func evaluate(typ tensor.Type, op tensor.Op, x, y float64) float64 {
	if v, ok := analytic(op, x, y); ok {
		return v
	}
	if typ == tensor.Int32 {
		return float64(int32(arithmetic(op, int64(x), int64(y))))
	}
	return arithmetic(op, x, y)
}

func arithmetic[T int64 | float64](op tensor.Op, x, y T) T {
	choose := func(condition bool, yes, no T) T {
		if condition {
			return yes
		}
		return no
	}
	quotient := func(x, y T) T {
		if whole := T(1)/2 == 0; whole && y == 0 {
			return 0
		}
		return x / y
	}
	return [tensor.NumOps]T{
		tensor.OpNeg: -x, tensor.OpAbs: max(x, -x), tensor.OpSquare: x * x,
		tensor.OpReLU: choose(x > 0, x, 0), tensor.OpHeaviside: choose(x > 0, 1, 0),
		tensor.OpAdd: x + y, tensor.OpSub: x - y, tensor.OpMul: x * y, tensor.OpDiv: quotient(x, y),
		tensor.OpRSub: y - x, tensor.OpRDiv: quotient(y, x),
		tensor.OpMax: choose(x >= y, x, y), tensor.OpMin: choose(x <= y, x, y),
		tensor.OpBelow: choose(x >= y, 0, 1), tensor.OpAbove: choose(x <= y, 0, 1),
		tensor.OpWhere: choose(y != 0, x, 0), tensor.OpUnless: choose(y == 0, x, 0), tensor.OpSet: y,
	}[op]
}

// functionError is what OpenCL and Metal allow their worst function, and one rounding more.
var functionError = tolerance{units: 6}

// expectStep checks dst against op of the operands that xy gives.
func (c *trial) expectStep(dst array, op tensor.Op, xy func(index []int) (x, y float64)) {
	c.Helper()
	_, viaFloat := analytic(op, 0, 0)
	if c.typ != tensor.Int32 || !viaFloat {
		within := functionError
		if c.typ == tensor.Int32 {
			within = exact
		}
		c.expect(dst, within, func(i []int) float64 { x, y := xy(i); return evaluate(c.typ, op, x, y) })
		return
	}
	// A float32 result within rounding of a whole number may truncate to either side.
	got := c.download(dst.parent)
	c.expect(dst, exact, func(i []int) float64 {
		x, y := xy(i)
		v, _ := analytic(op, float64(float32(x)), float64(float32(y)))
		a, b := truncated(v*(1-1e-6)), truncated(v*(1+1e-6))
		return max(min(a, b), min(got[dst.place(i)], max(a, b)))
	})
}

// stretchable draws a shape that broadcasts to the given one.
func (c *trial) stretchable(shape []int) []int {
	shape = slices.Clone(shape)
	if c.oneIn(2) {
		return shape
	}
	shape = shape[c.IntN(len(shape)+1):]
	for axis := range shape {
		if c.oneIn(3) {
			shape[axis] = 1
		}
	}
	return shape
}

// stepProperties run each op by its own function, if it has one, and as a step with a scalar.
func stepProperties() (properties []property) {
	unary := map[tensor.Op]func(dst, x tensor.Tensor) error{
		tensor.OpNeg: tensor.Neg, tensor.OpSquare: tensor.Square, tensor.OpReLU: tensor.ReLU, tensor.OpHeaviside: tensor.Heaviside,
		tensor.OpSqrt: tensor.Sqrt, tensor.OpExp: tensor.Exp, tensor.OpLog: tensor.Log, tensor.OpSigmoid: tensor.Sigmoid,
		tensor.OpSin: tensor.Sin, tensor.OpCos: tensor.Cos, tensor.OpTan: tensor.Tan,
		tensor.OpSinh: tensor.Sinh, tensor.OpCosh: tensor.Cosh, tensor.OpTanh: tensor.Tanh,
	}
	binary := map[tensor.Op]func(dst, a, b tensor.Tensor) error{
		tensor.OpAdd: tensor.Add, tensor.OpSub: tensor.Sub, tensor.OpMul: tensor.Mul, tensor.OpDiv: tensor.Div,
		tensor.OpMax: tensor.Maximum, tensor.OpMin: tensor.Minimum,
	}
	for op := range tensor.NumOps {
		properties = append(properties, property{op.String(), func(c *trial) {
			shape := c.lengths(c.IntN(1 + int(op)%4 + 1))
			dst, x, y := c.array(shape...), c.arrayOf(c.typ, c.extreme, c.stretchable(shape)), c.arrayOf(c.typ, c.extreme, c.stretchable(shape))
			switch {
			case unary[op] != nil:
				c.must(unary[op](dst.Tensor, x.Tensor))
			case binary[op] != nil:
				c.must(binary[op](dst.Tensor, x.Tensor, y.Tensor))
			case op.Binary():
				c.must(tensor.Apply(dst.Tensor, x.Tensor, op.With(y.Tensor)))
			default:
				c.must(tensor.Apply(dst.Tensor, x.Tensor, op.Step()))
			}
			c.expectStep(dst, op, func(i []int) (float64, float64) { return x.at(i...), y.at(i...) })
			if scalar := c.extreme(); op.Binary() {
				c.must(tensor.Apply(dst.Tensor, x.Tensor, op.By(scalar)))
				c.expectStep(dst, op, func(i []int) (float64, float64) { return x.at(i...), scalar })
			}
		}})
	}
	return properties
}

func elementwiseProperties() []property {
	return []property{
		{"Fill", func(c *trial) {
			dst, value := c.array(c.shape(0)...), c.extreme()
			c.must(tensor.Fill(dst.Tensor, value))
			c.expect(dst, exact, func([]int) float64 { return value })
		}},
		{"ScalarDiv", func(c *trial) {
			shape, s := c.shape(0), c.number()
			dst, x := c.array(shape...), c.array(shape...)
			c.must(tensor.ScalarDiv(dst.Tensor, s, x.Tensor))
			c.expectStep(dst, tensor.OpDiv, func(i []int) (float64, float64) { return s, x.at(i...) })
		}},
		{"Magnitude", func(c *trial) {
			shape := c.shape(0)
			dst, z := c.array(shape...), c.arrayOf(c.typ, c.extreme, append(shape, 2))
			c.must(tensor.Magnitude(dst.Tensor, z.Tensor))
			c.expectStep(dst, tensor.OpHypot, func(i []int) (float64, float64) { return z.at(append(i, 0)...), z.at(append(i, 1)...) })
		}},
		{"Convert", checkConvert},
		{"Transfer", checkTransfer},
		{"Chain", checkChain},
		{"Winner", checkWinner},
		{"Distribute", checkDistribute},
	}
}

func checkConvert(c *trial) {
	shape, to := c.shape(0), []tensor.Type{tensor.Float32, tensor.Int32}[c.IntN(2)]
	if c.engine.Double() && c.oneIn(3) {
		to = tensor.Float64
	}
	dst, x := c.arrayOf(to, func() float64 { return 7 }, shape), c.arrayOf(c.typ, c.extreme, c.stretchable(shape))
	c.must(tensor.Convert(dst.Tensor, x.Tensor))
	c.expect(dst, exact, func(i []int) float64 { return when(to == tensor.Int32, truncated(x.at(i...)), x.at(i...)) })
}

func checkTransfer(c *trial) {
	x := c.arrayOf(tensor.Int32, func() float64 { return float64(c.IntN(99)) }, c.shape(0))
	values := make([]int32, x.Len())
	c.must(tensor.Download(values, x.Tensor))
	c.expectValues(x, exact, converted[float64](values)...)
	slices.Reverse(values)
	c.must(tensor.Upload(x.Tensor, values))
	c.expectValues(x, exact, converted[float64](values)...)
}

// checkChain runs chains that are longer than one pass, and that read their own destination.
func checkChain(c *trial) {
	shape := c.shape(0)
	small := func() float64 { return float64(c.IntN(19) - 9) }
	dst := c.arrayOf(c.typ, small, shape)
	operands := []array{dst, c.arrayOf(c.typ, small, c.stretchable(shape)), c.arrayOf(c.typ, small, c.stretchable(shape))}
	ops := []tensor.Op{tensor.OpAdd, tensor.OpSub, tensor.OpRSub, tensor.OpMax, tensor.OpMin}
	steps, from := make([]tensor.Step, c.IntN(3*tensor.MaxSteps)), map[int]array{}
	for s := range steps {
		if steps[s] = ops[c.IntN(len(ops))].By(small()); c.oneIn(8) {
			from[s] = operands[c.IntN(len(operands))]
			steps[s] = steps[s].Op.With(from[s].Tensor)
		}
	}
	x := operands[c.IntN(len(operands))]
	c.must(tensor.Apply(dst.Tensor, x.Tensor, steps...))
	c.expect(dst, exact, func(i []int) float64 {
		value := x.at(i...)
		for s, step := range steps {
			if y, ok := from[s]; ok {
				step.Value = y.at(i...)
			}
			value = arithmetic(step.Op, value, step.Value)
		}
		return value
	})
}

func checkWinner(c *trial) {
	shape := c.shape(0)
	dst, winner, a, b := c.array(shape...), c.array(shape...), c.arrayOf(c.typ, c.extreme, shape), c.arrayOf(c.typ, c.extreme, shape)
	contest, sign := tensor.MaximumWinner, 1.0
	if c.oneIn(2) {
		contest, sign = tensor.MinimumWinner, -1
	}
	if c.oneIn(3) {
		dst, winner = a, b
	}
	c.must(contest(dst.Tensor, winner.Tensor, a.Tensor, b.Tensor))
	first := func(i []int) bool { return sign*a.at(i...) >= sign*b.at(i...) }
	c.expect(dst, exact, func(i []int) float64 { return when(first(i), a.at(i...), b.at(i...)) })
	c.expect(winner, exact, func(i []int) float64 { return when(first(i), 0, 1) })
}

func checkDistribute(c *trial) {
	shape := c.shape(0)
	a, b, x := c.array(shape...), c.array(shape...), c.arrayOf(c.typ, c.extreme, shape)
	winner := c.arrayOf([]tensor.Type{c.typ, tensor.Int32}[c.IntN(2)], func() float64 { return float64(c.IntN(3)) }, shape)
	if c.oneIn(3) {
		a = x
	}
	c.must(tensor.Distribute(a.Tensor, b.Tensor, x.Tensor, winner.Tensor))
	c.expect(a, exact, func(i []int) float64 { return when(winner.at(i...) == 0, x.at(i...), 0) })
	c.expect(b, exact, func(i []int) float64 { return when(winner.at(i...) != 0, x.at(i...), 0) })
}
