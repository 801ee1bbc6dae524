package main

import "github.com/spectrum/spectrum/cpu/internal/gen/ir"

// These match BandPitch and TileShape in package kernel.
const bandPitch = 256

func tileShape(isa ir.ISA) (rows, vectors int) {
	shape := map[ir.ISA][2]int{ir.AVX2: {6, 2}, ir.AVX512: {12, 2}, ir.NEON: {6, 4}, ir.Go: {3, 3}}[isa]
	return shape[0], shape[1]
}

// A tileArithmetic is how a type reads a value of the first factor, and uses it.
type tileArithmetic struct {
	left   func(k *ir.Kernel, a ir.Addr) *ir.Vec
	mulAdd func(k *ir.Kernel, right, left, sum *ir.Vec) *ir.Vec
	add    binaryOp
}

// firstFactor is a broadcast that costs NEON no instruction of its own.
func firstFactor(k *ir.Kernel, a ir.Addr) *ir.Vec {
	first, _ := k.Factors(a)
	return first
}

func tileProduct(t tileArithmetic) ir.Func {
	return ir.Func{Name: "MultiplyTile", Describe: t.multiplyTile, Doc: "adds a product to a tile of dst, whose rows are pitch bytes apart.\n" +
		"The first factor has rows BandPitch floats apart, the second is dense,\nand they are 4*quads+rest deep. TileShape gives the rest of their shape."}
}

// multiplyTile keeps the whole tile in registers, and adds one outer product to it at a time.
func (t tileArithmetic) multiplyTile(k *ir.Kernel) {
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
				left := t.left(k, band.At(i*bandPitch+d))
				for j, sum := range sums[i*vectors:][:vectors] {
					k.Set(sum, t.mulAdd(k, right[j], left, sum))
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
			k.Store(dst.At(j*k.Lanes), t.add(k, sum, k.Load(dst.At(j*k.Lanes))))
		}
		k.AdvanceBy(dst, pitch)
	}
}

func deal(k *ir.Kernel) {
	dst, x, soon := k.Floats("dst"), k.Floats("x"), k.Floats("soon")
	pieces, pitch := k.Int("pieces"), k.Int("pitch")
	_, vectors := tileShape(k.ISA)
	k.Loop(pieces, func() {
		for j := range vectors {
			k.Prefetch(soon.At(j * k.Lanes))
			k.Store(dst.At(j*k.Lanes), k.Load(x.At(j*k.Lanes)))
		}
		advance(k, vectors*k.Lanes, x, soon)
		k.AdvanceBy(dst, pitch)
	})
}
