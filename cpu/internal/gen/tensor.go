package main

import (
	"math"

	"github.com/spectrum/spectrum/cpu/internal/gen/ir"
)

type (
	unaryFormula  func(f formulas, x *ir.Vec) *ir.Vec
	binaryFormula func(f formulas, x, y *ir.Vec) *ir.Vec
)

func tensorFamily() ir.Family {
	angular := func(name, doc string, formula unaryFormula) ir.Func {
		fn := unaryStep(name, doc+", for |x| up to MaxAngle. Plain Go lacks it", formula)
		fn.Only = func(t ir.Target) bool { return t.ISA != ir.Go }
		return fn
	}
	return ir.Family{
		Name: "Tensor",
		Doc: "holds the tensor engine's kernels. Lengths count whole vectors.\n" +
			"In the element-wise ones y moves on by yStep bytes for each vector, and\nthe memory at soon is fetched into the cache on the way.",
		Funcs: []ir.Func{
			unaryStep("Neg", "-x", formulas.Neg),
			unaryStep("Abs", "|x|", formulas.Abs),
			unaryStep("Square", "x*x", func(f formulas, x *ir.Vec) *ir.Vec { return f.Mul(x, x) }),
			unaryStep("ReLU", "x where x > 0, else 0", func(f formulas, x *ir.Vec) *ir.Vec { return f.And(f.Greater(x, f.Const(0)), x) }),
			unaryStep("Heaviside", "1 where x > 0, else 0", func(f formulas, x *ir.Vec) *ir.Vec { return f.And(f.Greater(x, f.Const(0)), f.Const(1)) }),
			unaryStep("Sqrt", "the square root of x", formulas.Sqrt),
			unaryStep("Exp", "exp(x)", formulas.exp),
			unaryStep("Log", "log(x)", formulas.log),
			angular("Sin", "sin(x)", formulas.sin),
			angular("Cos", "cos(x)", formulas.cos),
			angular("Tan", "tan(x)", formulas.tan),
			unaryStep("Sinh", "sinh(x)", formulas.sinh),
			unaryStep("Cosh", "cosh(x)", formulas.cosh),
			unaryStep("Tanh", "tanh(x)", formulas.tanh),
			unaryStep("Sigmoid", "1/(1+exp(-x))", formulas.sigmoid),
			unaryStep("DB", "20*log10|x|", func(f formulas, x *ir.Vec) *ir.Vec { return f.Mul(f.log(f.Abs(x)), f.Const(20/math.Ln10)) }),
			unaryStep("PowerDB", "10*log10(x)", func(f formulas, x *ir.Vec) *ir.Vec { return f.Mul(f.log(x), f.Const(10/math.Ln10)) }),

			binaryStep("Add", "x+y", formulas.Add),
			binaryStep("Sub", "x-y", formulas.Sub),
			binaryStep("Mul", "x*y", formulas.Mul),
			binaryStep("Div", "x/y", formulas.Div),
			binaryStep("RSub", "y-x", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Sub(y, x) }),
			binaryStep("RDiv", "y/x", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Div(y, x) }),
			binaryStep("Max", "x where x >= y, else y", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Select(f.AtLeast(x, y), x, y) }),
			binaryStep("Min", "x where x <= y, else y", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Select(f.AtLeast(y, x), x, y) }),
			binaryStep("Hypot", "the length of (x, y)", formulas.hypot),
			binaryStep("Below", "0 where x >= y, else 1", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Unless(f.AtLeast(x, y), f.Const(1)) }),
			binaryStep("Above", "0 where x <= y, else 1", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Unless(f.AtLeast(y, x), f.Const(1)) }),
			binaryStep("Where", "x where y is not 0, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.Unless(f.Equal(y, f.Const(0)), x) }),
			binaryStep("Unless", "x where y is 0, else 0", func(f formulas, x, y *ir.Vec) *ir.Vec { return f.And(f.Equal(y, f.Const(0)), x) }),
			binaryStep("Set", "y", func(_ formulas, _, y *ir.Vec) *ir.Vec { return y }),

			{Name: "Evens", Describe: evens, Doc: "copies the first of each pair of floats from x to dst."},
			{Name: "Backward", Describe: backward, Doc: "copies floats to dst from x and the ones before it."},
			{Name: "Stream", Describe: stream, Only: ir.Target.X86, Doc: "copies x past the caches to dst, which is aligned. Only x86 has it."},
			{Name: "MultiplyTile", Describe: multiplyTile, Doc: "adds a product to a tile of dst, whose rows are pitch bytes apart.\n" +
				"The first factor has rows BandPitch floats apart, the second is dense,\nand they are 4*quads+rest deep. TileShape gives the rest of their shape."},
		},
	}
}

func unaryStep(name, doc string, formula unaryFormula) ir.Func {
	return binaryStep(name, doc, func(f formulas, x, _ *ir.Vec) *ir.Vec { return formula(f, x) })
}

func binaryStep(name, doc string, formula binaryFormula) ir.Func {
	return ir.Func{Name: name, Doc: "sets dst to " + doc + ".", Describe: func(k *ir.Kernel) {
		dst, x, y, soon := k.Floats("dst"), k.Floats("x"), k.Floats("y"), k.Floats("soon")
		vectors, yStep := k.Int("vectors"), k.Int("yStep")
		k.Loop(vectors, func() {
			k.Prefetch(soon.At(0))
			k.Store(dst.At(0), formula(newFormulas(k), k.Load(x.At(0)), k.Load(y.At(0))))
			advance(k, k.Lanes, dst, x, soon)
			k.AdvanceBy(y, yStep)
		})
	}}
}

func evens(k *ir.Kernel) {
	dst, x := k.Floats("dst"), k.Floats("x")
	k.Loop(k.Int("vectors"), func() {
		k.Prefetch(x.At(1024))
		first, _ := k.Unzip(k.Load(x.At(0)), k.Load(x.At(k.Lanes)))
		k.Store(dst.At(0), natural(k, first))
		k.Advance(dst, k.Lanes)
		k.Advance(x, 2*k.Lanes)
	})
}

func backward(k *ir.Kernel) {
	dst, x := k.Floats("dst"), k.Floats("x")
	k.Loop(k.Int("vectors"), func() {
		k.Store(dst.At(0), k.Permute(k.Load(x.At(1-k.Lanes)), func(lane int) int { return k.Lanes - 1 - lane }))
		k.Advance(dst, k.Lanes)
		k.Advance(x, -k.Lanes)
	})
}

func stream(k *ir.Kernel) {
	dst, x, soon := k.Floats("dst"), k.Floats("x"), k.Floats("soon")
	k.Loop(k.Int("vectors"), func() {
		k.Prefetch(soon.At(0))
		k.Stream(dst.At(0), k.Load(x.At(0)))
		advance(k, k.Lanes, dst, x, soon)
	})
}

// These match BandPitch and TileShape in package kernel.
const bandPitch = 256

func tileShape(isa ir.ISA) (rows, vectors int) {
	shape := map[ir.ISA][2]int{ir.AVX2: {6, 2}, ir.AVX512: {12, 2}, ir.NEON: {6, 4}, ir.Go: {3, 3}}[isa]
	return shape[0], shape[1]
}

// multiplyTile keeps the whole tile in registers, and adds one outer product to it at a time.
func multiplyTile(k *ir.Kernel) {
	dst, band, panel := k.Floats("dst"), k.Floats("band"), k.Floats("panel")
	pitch, quads, rest := k.Int("pitch"), k.Int("quads"), k.Int("rest")
	rows, vectors := tileShape(k.ISA)
	sums := make([]*ir.Vec, rows*vectors)
	for i := range sums {
		sums[i] = k.Var(k.Const(0))
	}
	if k.ISA != ir.Go {
		row := k.Copy(dst)
		for range rows {
			k.Prefetch(row.At(0))
			k.Prefetch(row.At(vectors*k.Lanes - 1))
			k.AdvanceBy(row, pitch)
		}
	}
	terms := func(depth int) {
		for d := range depth {
			right := make([]*ir.Vec, vectors)
			for j := range right {
				right[j] = k.Load(panel.At((d*vectors + j) * k.Lanes))
			}
			for i := range rows {
				left, _ := k.Factors(band.At(i*bandPitch + d))
				for j, sum := range sums[i*vectors:][:vectors] {
					k.Set(sum, k.MulAdd(right[j], left, sum))
				}
			}
		}
		k.Advance(band, depth)
		k.Advance(panel, depth*vectors*k.Lanes)
	}
	k.Loop(quads, func() { terms(4) })
	k.Loop(rest, func() { terms(1) })
	for i := range rows {
		for j, sum := range sums[i*vectors:][:vectors] {
			k.Store(dst.At(j*k.Lanes), k.Add(sum, k.Load(dst.At(j*k.Lanes))))
		}
		k.AdvanceBy(dst, pitch)
	}
}
