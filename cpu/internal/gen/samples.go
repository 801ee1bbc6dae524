package main

import (
	"slices"

	"github.com/spectrum/spectrum/cpu/internal/gen/ir"
)

func samplesFamily() ir.Family {
	funcs := []ir.Func{
		{Name: "Split", Doc: "deals pairs of floats from src to first and second.", Describe: split},
		{Name: "Multiply", Doc: "sets dst to a*b.", Describe: elementwise((*ir.Kernel).Mul)},
		{Name: "Add", Doc: "sets dst to a+b.", Describe: elementwise((*ir.Kernel).Add)},
		{Name: "Max", Doc: "sets dst to the greater of a and b, or to NaN if b is NaN or a is not finite.", Describe: elementwise(maximum)},
		{Name: "Peak", Doc: "sets the vector at dst to the greatest magnitude in each lane of src.", Describe: peak},
	}
	for e := ir.U8; e <= ir.F64; e++ {
		funcs = append(funcs, ir.Func{
			Name: "Decode", Index: int(e), Describe: func(k *ir.Kernel) { decode(k, e) },
			Doc:  "sets dst to (x-zero)*step for numbers x of a signal.Encoding.\nIt may read 16 bytes past them.",
			Only: func(t ir.Target) bool { return e != ir.F64 || t.Double() },
		})
	}
	return ir.Family{Name: "Samples", Doc: "converts and combines real numbers. Lengths count whole vectors.", Funcs: funcs}
}

func decode(k *ir.Kernel, e ir.Encoding) {
	dst, src, vectors := k.Floats("dst"), k.Memory("src", "*byte"), k.Int("vectors")
	zero, step := k.Scalar("zero"), k.Scalar("step")
	k.Loop(vectors, func() {
		k.Store(dst.At(0), k.Mul(k.Sub(k.LoadAs(e, src.At(0)), zero), step))
		k.Advance(src, k.Lanes*e.Size())
		k.Advance(dst, k.Lanes)
	})
}

// natural puts the lanes of an unzipped vector in the order that they had in memory.
func natural(k *ir.Kernel, v *ir.Vec) *ir.Vec {
	return k.Permute(v, func(lane int) int { return slices.Index(k.Order(), lane) })
}

func split(k *ir.Kernel) {
	first, second, src := k.Floats("first"), k.Floats("second"), k.Floats("src")
	k.Loop(k.Int("vectors"), func() {
		a, b := k.Unzip(k.Load(src.At(0)), k.Load(src.At(k.Lanes)))
		k.Store(first.At(0), natural(k, a))
		k.Store(second.At(0), natural(k, b))
		advance(k, k.Lanes, first, second)
		k.Advance(src, 2*k.Lanes)
	})
}

func elementwise(op func(k *ir.Kernel, a, b *ir.Vec) *ir.Vec) func(*ir.Kernel) {
	return func(k *ir.Kernel) {
		dst, a, b := k.Floats("dst"), k.Floats("a"), k.Floats("b")
		k.Loop(k.Int("vectors"), func() {
			k.Store(dst.At(0), op(k, k.Load(a.At(0)), k.Load(b.At(0))))
			advance(k, k.Lanes, dst, a, b)
		})
	}
}

// maximum is Max that keeps a NaN in either operand: x86 would drop one in a.
func maximum(k *ir.Kernel, a, b *ir.Vec) *ir.Vec { return k.MulAdd(a, k.Const(0), k.Max(a, b)) }

func peak(k *ir.Kernel) {
	dst, src, greatest := k.Floats("dst"), k.Floats("src"), k.Var(k.Const(0))
	k.Loop(k.Int("vectors"), func() {
		k.Set(greatest, k.Max(k.Abs(k.Load(src.At(0))), greatest))
		k.Advance(src, k.Lanes)
	})
	k.Store(dst.At(0), greatest)
}

func advance(k *ir.Kernel, floats int, pointers ...*ir.Int) {
	for _, p := range pointers {
		k.Advance(p, floats)
	}
}
