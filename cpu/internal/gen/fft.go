package main

import (
	"slices"

	"github.com/spectrum/spectrum/cpu/internal/gen/ir"
)

// A form says what a pass does around its butterflies.
type form struct{ unzip, twiddle, zip bool }

const firstTurnDoc = `is First and then Turn. It writes each of Lanes columns as radix/Lanes
cells. On AVX-512 it takes only Lanes/2 columns, and has a cell of twiddles for each
cell that it writes.`

func fftFamily() ir.Family {
	funcs := []ir.Func{
		{Name: "Turn", Doc: "twiddles Lanes cells, all but the first, by cells and transposes them.", Describe: turn},
		{Name: "Prime", Doc: primeDoc, Describe: primePass},
	}
	passes := func(name, doc string, f form, radices ...int) {
		for _, r := range radices {
			funcs = append(funcs, ir.Func{
				Name: name, Doc: doc, Index: r, Describe: func(k *ir.Kernel) { radixPass(k, f, r) },
				Only: func(t ir.Target) bool { return t.ISA != ir.Go || r <= 8 },
			})
		}
	}
	passes("First", "reads complex numbers and writes cells.", form{unzip: true}, 1, 3, 4, 5, 6, 7, 8, 10, 16)
	passes("Plain", "reads and writes cells.", form{}, 4, 5, 8, 16)
	passes("Middle", "is Plain with a twiddle on each input but the first.", form{twiddle: true}, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16)
	passes("PlainLast", "reads cells and writes complex numbers.", form{zip: true}, 1, 4, 8, 16)
	passes("Last", "is PlainLast with a twiddle on each input but the first.", form{twiddle: true, zip: true}, 2, 3, 4, 5, 6, 7, 8, 10, 16)
	for _, r := range []int{4, 8, 16} {
		funcs = append(funcs, ir.Func{
			Name: "FirstTurn", Doc: firstTurnDoc, Index: r,
			Describe: func(k *ir.Kernel) { firstTurn(k, r) },
			Only: func(t ir.Target) bool {
				return t.ISA != ir.Go && r >= t.Lanes && r <= 2*t.Lanes || t.Lanes == 2 && r == 8
			},
		})
	}
	return ir.Family{Name: "FFT", Funcs: funcs, Doc: `holds the passes of a transform, by radix. A cell is Lanes real parts and
then Lanes imaginary parts. Each step is one butterfly, whose legs are a stride of
bytes apart.`}
}

// The layout of kernel.Step, whose offsets count units of 8 bytes.
const (
	stepDst, stepSrc, stepTwiddles = 0, 4, 8
	stepSize, stepUnit             = 12, 8
)

// A pass is a kernel with the parameters of kernel.Pass.
type pass struct {
	arithmetic
	steps, count, dst, src, twiddles, dstStride, srcStride *ir.Int
}

func newPass(k *ir.Kernel) pass {
	return pass{
		arithmetic{k}, k.Memory("steps", "*Step"), k.Int("count"),
		k.Pointer("dst"), k.Pointer("src"), k.Pointer("twiddles"), k.Int("dstStride"), k.Int("srcStride"),
	}
}

// place returns base plus the offset in a field of the current step.
func (p pass) place(base *ir.Int, field int) *ir.Int {
	return p.Address(base.Index(p.LoadInt(p.steps.At(field)), stepUnit))
}

// eachStep runs body for each step, with the addresses of its legs and twiddles.
func (p pass) eachStep(body func(dst, src func(leg int) ir.Addr, twiddles *ir.Int)) {
	dstTriple, srcTriple := p.Address(p.dstStride.Index(p.dstStride, 2)), p.Address(p.srcStride.Index(p.srcStride, 2))
	p.Loop(p.count, func() {
		src := p.legs(p.place(p.src, stepSrc), p.srcStride, srcTriple)
		twiddles := p.place(p.twiddles, stepTwiddles)
		var dst func(int) ir.Addr
		lateDst := func(leg int) ir.Addr {
			if dst == nil { // as late as possible, to spare a register
				dst = p.legs(p.place(p.dst, stepDst), p.dstStride, dstTriple)
			}
			return dst(leg)
		}
		p.Interleave(func() { body(lateDst, src, twiddles) })
		p.Advance(p.steps, stepSize)
	})
}

// legs returns a function that gives base + leg*stride for legs up to 15. One
// address can add 1, 2, 4 or 8 times the stride or its triple, and the other legs
// count from a second base.
func (p pass) legs(base, stride, triple *ir.Int) func(leg int) ir.Addr {
	reach := func(from *ir.Int, legs int) (ir.Addr, bool) {
		switch legs {
		case 0:
			return from.At(0), true
		case 1, 2, 4, 8:
			return from.Index(stride, legs), true
		case 3, 6, 12:
			return from.Index(triple, legs/3), true
		}
		return ir.Addr{}, false
	}
	second, secondLeg := base, 0
	return func(leg int) ir.Addr {
		if a, ok := reach(base, leg); ok {
			return a
		}
		if a, ok := reach(second, leg-secondLeg); ok {
			return a
		}
		secondLeg = slices.IndexFunc([]int{0, 1, 2, 3}, func(from int) bool {
			_, ok := reach(base, leg-from)
			return ok
		})
		start, _ := reach(base, secondLeg)
		second = p.Address(start)
		a, _ := reach(second, leg-secondLeg)
		return a
	}
}

func (k arithmetic) load(a ir.Addr) cell { return cell{k.Load(a), k.Load(a.Plus(k.Lanes))} }

func (k arithmetic) store(a ir.Addr, x cell) {
	k.Store(a, x.re)
	k.Store(a.Plus(k.Lanes), x.im)
}

func (k arithmetic) unzip(x cell) cell {
	re, im := k.Unzip(x.re, x.im)
	return cell{re, im}
}

func (k arithmetic) zip(x cell) cell {
	a, b := k.Zip(x.re, x.im)
	return cell{a, b}
}

// factor broadcasts the complex number at a.
func (k arithmetic) factor(a ir.Addr) *cell {
	re, im := k.Factors(a)
	return &cell{re, im}
}

func radixPass(k *ir.Kernel, f form, radix int) {
	p := newPass(k)
	p.eachStep(func(dst, src func(int) ir.Addr, twiddles *ir.Int) {
		p.dft(radix, func(j int) term {
			t := term{x: p.load(src(j))}
			if f.unzip {
				t.x = p.unzip(t.x)
			}
			if f.twiddle && j > 0 {
				t.w = p.factor(twiddles.At(2 * (j - 1)))
			}
			return t
		}, func(q int, x cell) {
			if f.zip {
				x = p.zip(x)
			}
			p.store(dst(q), x)
		})
	})
}

// twiddled returns row q times its cell of twiddles. Row 0 has none.
func (k arithmetic) twiddled(q int, x cell, twiddles *ir.Int) cell {
	if q == 0 {
		return x
	}
	return k.mul(x, k.load(twiddles.At(2*k.Lanes*(q-1))))
}

// storeTransposed writes the columns of a square as cells pitch floats apart. Lanes
// are in unzipped order before and after.
func (k arithmetic) storeTransposed(a ir.Addr, pitch int, rows []cell) {
	order := k.Order()
	var parts [2][]*ir.Vec
	for _, row := range order {
		parts[0], parts[1] = append(parts[0], rows[row].re), append(parts[1], rows[row].im)
	}
	for i, part := range parts {
		for lane, column := range k.Transpose(part) {
			k.Store(a.Plus(order[lane]*pitch+i*k.Lanes), column)
		}
	}
}

func turn(k *ir.Kernel) {
	p := newPass(k)
	p.eachStep(func(dst, src func(int) ir.Addr, twiddles *ir.Int) {
		rows := make([]cell, k.Lanes)
		for q := range rows {
			rows[q] = p.twiddled(q, p.load(src(0).Plus(2*k.Lanes*q)), twiddles)
		}
		p.storeTransposed(dst(0), 2*k.Lanes, rows)
	})
}

func firstTurn(k *ir.Kernel, radix int) {
	if k.ISA == ir.AVX512 {
		packedFirstTurn(k, radix)
		return
	}
	p := newPass(k)
	p.eachStep(func(dst, src func(int) ir.Addr, twiddles *ir.Int) {
		rows := make([]cell, radix)
		p.dft(radix, func(j int) term { return term{x: p.unzip(p.load(src(j)))} },
			func(q int, x cell) { rows[q] = p.twiddled(q, x, twiddles) })
		for row := 0; row < radix; row += k.Lanes {
			p.storeTransposed(dst(0).Plus(2*row), 2*radix, rows[row:])
		}
	})
}

// packedFirstTurn leaves its numbers packed, since transposing them as plain floats
// separates their parts for nothing. It needs half the registers, but has longer
// chains, which makes it the slower form on AVX2.
func packedFirstTurn(k *ir.Kernel, radix int) {
	p := newPass(k)
	p.eachStep(func(dst, src func(int) ir.Addr, twiddles *ir.Int) {
		rows := p.collect(radix, func(j int) term { return term{x: cell{re: k.Load(src(j))}} })
		for first := 0; first < radix; first += k.Lanes {
			var floats []*ir.Vec
			for _, row := range k.Order() {
				floats = append(floats, rows[first+row].re)
			}
			floats = k.Transpose(floats)
			for column := range k.Lanes / 2 {
				at := 2 * (column*radix + first)
				p.store(dst(0).Plus(at), p.mul(cell{floats[2*column], floats[2*column+1]}, p.load(twiddles.At(at))))
			}
		}
	})
}
