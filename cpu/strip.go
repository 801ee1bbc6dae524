package cpu

import (
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// A strip is a [matrix] so low that one pass transforms its columns, twiddles them
// and transposes them. That saves a pass, at the price of a twiddle for every
// number, which suits lengths that stay in the cache.
type strip[F kernel.Float] struct {
	turn, last                pass
	inner                     []pass
	turnTwiddles, rowTwiddles []F
	workBytes                 int
}

func newStrip[F kernel.Float](r recipe[F]) *strip[F] {
	tools, height, width, number := r.tools, r.columns[0], product(r.rows), 2*sizeOf[F]()
	// The work buffer is one column, whose elements are the height/lanes cells that
	// come from one column of the input.
	c, w := newColumn(r.rows, r.columnLanes(), height*number, false), newRoots(height*width)
	s := &strip[F]{rowTwiddles: make([]F, 2*width), workBytes: max(c.size, tools.lanes*height*number)}
	fillTwiddles(s.rowTwiddles, c, &w, height, 0)

	starts, places := groupStarts(width, r.columnLanes()), c.spread(0, len(r.rows))
	cells := height - 1 // of twiddles, for each group of columns
	if r.columnLanes() == tools.lanes {
		s.turnTwiddles = turnTwiddles(tools, &w, starts, height)
	} else {
		s.turnTwiddles, cells = packedTwiddles(tools, &w, starts, height), height/2
	}
	s.turn = pass{kernel: tools.fft.FirstTurn[height], srcStride: width * number}
	for g, start := range starts {
		s.turn.add(places[start], start*number, g*cells*tools.lanes*number)
	}

	inner := newScheduler(tools, c)
	if radix := r.rows[0]; unrolled(radix) && tools.fft.Plain[radix] != nil {
		inner.kernel[0] = tools.fft.Plain[radix]
	}
	inner.descend(0, []block{{}})
	s.inner = inner.passes

	last := len(r.rows) - 1
	radix := r.rows[last]
	s.last = pass{kernel: tools.fft.Last[radix], dstStride: width / radix * height * number, srcStride: c.strides[last]}
	if tools.fft.PlainLast[radix] != nil && (radix == 1 || last == 0) {
		s.last.kernel = tools.fft.PlainLast[radix]
	}
	twiddles := twiddleOffset[F](c, last, 0)
	for k, place := range c.outputs(last) {
		s.last.add(k*height*number, place, twiddles+k*(radix-1)*number)
	}

	s.last.widen(height/tools.lanes, tools.lanes*number)
	for i := range s.inner {
		s.inner[i].widen(height/tools.lanes, tools.lanes*number)
	}
	return s
}

// packedTwiddles returns, for each group of lanes/2 columns, the twiddles of each
// column in turn.
func packedTwiddles[F kernel.Float](tools *toolkit[F], w *roots, starts []int, height int) []F {
	table, cells := aligned[F](len(starts)*tools.lanes*height), 0
	for _, start := range starts {
		for column := start; column < start+tools.lanes/2; column++ {
			for row := 0; row < height; row += tools.lanes {
				putRoots(table, cells, tools.order, w, row*column, column)
				cells++
			}
		}
	}
	return table
}

// widen repeats each step for so many consecutive cells.
func (p *pass) widen(cells, cellBytes int) {
	if cells == 1 {
		return
	}
	steps := make([]kernel.Step, 0, cells*len(p.steps))
	for _, step := range p.steps {
		for range cells {
			steps = append(steps, step)
			step.Dst += int32(cellBytes / kernel.StepUnit)
			step.Src += int32(cellBytes / kernel.StepUnit)
		}
	}
	p.steps = steps
}

// apartRunner returns a runner that works within dst, or nil. Only two passes can:
// the first leaves each cell where the second writes its result. For such short
// transforms, claiming a work buffer would take a tenth of the time.
func (s *strip[F]) apartRunner() runner {
	if len(s.inner) > 0 {
		return nil
	}
	turn, last, turnTwiddles, twiddles := s.turn, s.last, pointer(s.turnTwiddles), pointer(s.rowTwiddles)
	return func(dst, src unsafe.Pointer) {
		turn.kernel(&turn.steps[0], len(turn.steps), dst, src, turnTwiddles, 0, turn.srcStride)
		last.kernel(&last.steps[0], len(last.steps), dst, dst, twiddles, last.dstStride, last.srcStride)
	}
}

func (s *strip[F]) newRunner(int) runner {
	work := pointer(aligned[F](s.workBytes / sizeOf[F]()))
	turnTwiddles, twiddles := pointer(s.turnTwiddles), pointer(s.rowTwiddles)
	return func(dst, src unsafe.Pointer) {
		p := &s.turn
		p.kernel(&p.steps[0], len(p.steps), work, src, turnTwiddles, 0, p.srcStride)
		for i := range s.inner {
			p = &s.inner[i]
			p.kernel(&p.steps[0], len(p.steps), work, work, twiddles, p.dstStride, p.srcStride)
		}
		p = &s.last
		p.kernel(&p.steps[0], len(p.steps), dst, work, twiddles, p.dstStride, p.srcStride)
	}
}
