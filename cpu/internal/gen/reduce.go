package main

import "github.com/spectrum/spectrum/cpu/internal/gen/ir"

// prefetchBytes is how far ahead the kernels that only read ask for memory.
const prefetchBytes = 2048

type (
	binaryOp func(k *ir.Kernel, x, y *ir.Vec) *ir.Vec
	constant func(k *ir.Kernel) *ir.Vec
)

// reducing holds what reductions need to know about a type. The extremes give y if either is NaN.
type reducing struct {
	add, mul, larger, smaller binaryOp
	least, most               constant
}

func zeros(k *ir.Kernel) *ir.Vec { return k.Const(0) }

func reductions(a reducing) []ir.Func {
	return []ir.Func{
		along("Sum", "the sum of x", zeros, a.add, nil),
		along("Dot", "the sum of x*y", zeros, a.add, a.mul),
		along("Largest", "the largest x, skipping NaN,", a.least, a.larger, nil),
		along("Smallest", "the smallest x, skipping NaN,", a.most, a.smaller, nil),
		down("SumRows", "adds four rows of x to dst", a.add, nil),
		down("ScaleRows", "adds four rows of x, times four scales, to dst", a.add, a.mul),
		down("LargestRows", "raises dst to four rows of x, skipping NaN", a.larger, nil),
		down("SmallestRows", "lowers dst to four rows of x, skipping NaN", a.smaller, nil),
	}
}

// along returns a kernel that combines the vectors of x into one, each weighed by
// one of y if weigh is set. Four accumulators hide the latency.
func along(name, doc string, neutral constant, combine, weigh binaryOp) ir.Func {
	return ir.Func{Name: name, Doc: "sets the vector at dst to " + doc + " in each lane of 4*quads+rest vectors.", Describe: func(k *ir.Kernel) {
		dst, sources := k.Floats("dst"), []*ir.Int{k.Floats("x")}
		if weigh != nil {
			sources = append(sources, k.Floats("y"))
		}
		quads, rest := k.Int("quads"), k.Int("rest")
		var sofar []*ir.Vec
		for range 4 {
			sofar = append(sofar, k.Var(neutral(k)))
		}
		take := func(sofar []*ir.Vec) {
			for i, acc := range sofar {
				if i*k.Bytes()%64 == 0 {
					k.Prefetch(sources[0].At(i*k.Lanes + prefetchBytes/k.Size))
				}
				x := k.Load(sources[0].At(i * k.Lanes))
				if weigh != nil {
					x = weigh(k, x, k.Load(sources[1].At(i*k.Lanes)))
				}
				k.Set(acc, combine(k, x, acc))
			}
			advance(k, len(sofar)*k.Lanes, sources...)
		}
		k.Loop(quads, func() { take(sofar) })
		k.Loop(rest, func() { take(sofar[:1]) })
		k.Store(dst.At(0), combine(k, combine(k, sofar[0], sofar[1]), combine(k, sofar[2], sofar[3])))
	}}
}

// down returns a kernel that combines four rows at once, since several streams
// draw more from memory than one.
func down(name, doc string, combine, weigh binaryOp) ir.Func {
	return ir.Func{Name: name, Doc: doc + ". They are pitch bytes apart.", Describe: func(k *ir.Kernel) {
		dst, x, pitch, vectors := k.Floats("dst"), k.Floats("x"), k.Int("pitch"), k.Int("vectors")
		var scales []*ir.Vec
		if weigh != nil {
			from := k.Floats("scales")
			for i := range 4 {
				scales = append(scales, k.Broadcast(from.At(i)))
			}
		}
		third := k.Address(x.Index(pitch, 2))
		k.Loop(vectors, func() {
			sofar := k.Load(dst.At(0))
			for i, row := range []ir.Addr{x.At(0), x.Index(pitch, 1), third.At(0), third.Index(pitch, 1)} {
				v := k.Load(row)
				if weigh != nil {
					v = weigh(k, v, scales[i])
				}
				sofar = combine(k, v, sofar)
			}
			k.Store(dst.At(0), sofar)
			advance(k, k.Lanes, dst, x, third)
		})
	}}
}
