package main

import (
	"math"

	"github.com/spectrum/spectrum/cpu/internal/gen/ir"
)

// wholeFamily describes the int32 kernels, in the lanes of the float32 targets.
func wholeFamily() ir.Family {
	zero := func(f formulas) *ir.Vec { return f.Bits(0) }
	neg := func(f formulas, x *ir.Vec) *ir.Vec { return f.SubBits(zero(f), x) }
	differ := func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Unless(f.EqualWhole(x, y), f.Bits(1)) }
	add, mul, larger, smaller := (*ir.Kernel).AddBits, (*ir.Kernel).MulWhole, (*ir.Kernel).MaxWhole, (*ir.Kernel).MinWhole
	funcs := []ir.Func{
		unaryStep("Neg", "-x", neg),
		unaryStep("Abs", "|x|", func(f formulas, x *ir.Vec) *ir.Vec { return f.MaxWhole(x, neg(f, x)) }),
		unaryStep("Square", "x*x", func(f formulas, x *ir.Vec) *ir.Vec { return f.MulWhole(x, x) }),
		unaryStep("ReLU", "x where x > 0, else 0", func(f formulas, x *ir.Vec) *ir.Vec { return f.MaxWhole(x, zero(f)) }),
		unaryStep("Heaviside", "1 where x > 0, else 0", func(f formulas, x *ir.Vec) *ir.Vec { return f.MinWhole(f.MaxWhole(x, zero(f)), f.Bits(1)) }),
		unaryStep("ToFloat", "x as a float32", formulas.FromWhole),
		unaryStep("FromFloat", "the float32 x rounded toward zero and saturated, or 0 for NaN", func(f formulas, x *ir.Vec) *ir.Vec {
			whole := f.And(f.Equal(x, x), f.ToWhole(f.Max(x, f.Const(math.MinInt32))))
			return f.Select(f.AtLeast(x, f.Const(-math.MinInt32)), f.Bits(math.MaxInt32), whole)
		}),
		binaryStep("Add", "x+y", formulas.AddBits),
		binaryStep("Sub", "x-y", formulas.SubBits),
		binaryStep("Mul", "x*y", formulas.MulWhole),
		binaryStep("RSub", "y-x", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.SubBits(y, x) }),
		binaryStep("Max", "the greater of x and y", formulas.MaxWhole),
		binaryStep("Min", "the lesser of x and y", formulas.MinWhole),
		binaryStep("Below", "1 where x < y, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return differ(f, x, f.MaxWhole(x, y)) }),
		binaryStep("Above", "1 where x > y, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return differ(f, x, f.MinWhole(x, y)) }),
		binaryStep("Where", "x where y is not 0, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Unless(f.EqualWhole(y, zero(f)), x) }),
		binaryStep("Unless", "x where y is 0, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.And(f.EqualWhole(y, zero(f)), x) }),
	}
	funcs = append(funcs, reductions(reducing{
		add: add, mul: mul, larger: larger, smaller: smaller,
		least: func(k *ir.Kernel) *ir.Vec { return k.Bits(1 << 31) },
		most:  func(k *ir.Kernel) *ir.Vec { return k.Bits(math.MaxInt32) },
	})...)
	mulAdd := func(k *ir.Kernel, a, b, c *ir.Vec) *ir.Vec { return k.AddBits(k.MulWhole(a, b), c) }
	funcs = append(funcs, tileProduct(tileArithmetic{(*ir.Kernel).Broadcast, mulAdd, add}))
	for i := range funcs {
		funcs[i].Only = func(t ir.Target) bool { return !t.Double() }
	}
	return ir.Family{Name: "Whole", Doc: "is like [Tensor] for int32 values, which pass as float32 and wrap.", Funcs: funcs}
}
