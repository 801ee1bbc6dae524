package cpu

import (
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// A matrix transforms n = height*width numbers in two sweeps.
//
// The input is read as a matrix stored by rows. The first sweep transforms its
// columns, a group of lanes side by side, and transposes each square of the result
// into a work buffer. The second transforms the rows, again a group at a time, and
// writes them as the columns of the output. So every vector operation is between
// like lanes, and only the first and last passes and the transposition shuffle.
//
// Between the sweeps, element j of row k is multiplied by root j*k. With k = k0+l,
// where k0 starts a group, the transposition applies root j*l, which is the same
// for all groups, and root j*k0 is folded into the group's own twiddles. The tables
// therefore take only about n/lanes numbers.
//
// Where lanes does not divide a side, its last group overlaps the one before.
type matrix[F kernel.Float] struct {
	recipe[F]
	height, width int
	down, across  sweep
	turn          pass

	columnTwiddles, turnTwiddles, rowTwiddles []F

	groupBytes   int // between groups of rows in the work buffer
	twiddleBytes int // between their twiddles
}

// A sweep transforms every column, or every row.
type sweep struct {
	column
	starts []int   // the first lane of each group
	edge   [2]pass // between the user's memory and a batch; the second is for the last batch
	inner  []pass  // for one group
}

func (m *matrix[F]) numberBytes() int { return 2 * sizeOf[F]() }
func (m *matrix[F]) cellBytes() int   { return m.tools.lanes * m.numberBytes() }

func newMatrix[F kernel.Float](r recipe[F]) *matrix[F] {
	m := &matrix[F]{recipe: r, height: product(r.columns), width: product(r.rows)}
	lanes, cell := r.tools.lanes, m.cellBytes()
	m.down = sweep{column: newColumn(r.columns, lanes, cell, true), starts: groupStarts(m.width, lanes)}
	m.across = sweep{column: newColumn(r.rows, lanes, cell, false), starts: groupStarts(m.height, lanes)}
	m.groupBytes = max(m.width, lanes)*cell + cacheLine
	if r.fused {
		m.groupBytes = max(m.across.size, lanes*cell)
	} else {
		m.twiddleBytes = (m.width - 1) * m.numberBytes()
	}
	m.makeTwiddles()
	m.planColumns()
	m.planRows()
	return m
}

func groupStarts(n, lanes int) []int {
	starts := make([]int, ceilDiv(n, lanes))
	for g := range starts {
		starts[g] = max(0, min(g*lanes, n-lanes))
	}
	return starts
}

// turnRows returns how many rows share one set of the transposition's twiddles.
func (m *matrix[F]) turnRows() int {
	if m.fused {
		return m.height
	}
	return m.tools.lanes
}

func (m *matrix[F]) makeTwiddles() {
	w, rows := newRoots(m.height*m.width), m.turnRows()
	m.columnTwiddles = make([]F, 2*m.height)
	fillTwiddles(m.columnTwiddles, m.down.column, &w, m.width, 0)

	m.turnTwiddles = aligned[F](2 * m.tools.lanes * (len(m.down.starts)*(rows-1) + 1))
	for g, start := range m.down.starts {
		for l := 1; l < rows; l++ {
			putCell(m.turnTwiddles, g*(rows-1)+l-1, m.tools.order, func(i int) complex128 { return w.at(min(start+i, m.width) * l) })
		}
	}

	twists := m.across.starts
	if m.fused {
		twists = twists[:1]
	}
	m.rowTwiddles = aligned[F](2 * (len(twists)*(m.width-1) + 1))
	for g, twist := range twists {
		fillTwiddles(m.rowTwiddles[2*g*(m.width-1):], m.across.column, &w, m.height, twist)
	}
}

// turnBytes returns the size of one group's twiddles for the transposition.
func (m *matrix[F]) turnBytes() int { return (m.turnRows() - 1) * m.cellBytes() }

func (m *matrix[F]) planColumns() {
	s, number, radix := &m.down, m.numberBytes(), m.columns[0]
	legBytes := m.height / radix * m.width * number
	if m.fused {
		m.turn = pass{kernel: m.tools.fft.FirstTurn[radix], dstStride: m.groupBytes, srcStride: legBytes}
		places := m.across.spread(0, len(m.rows))
		for g, start := range s.starts {
			m.turn.add(places[start], start*number, g*m.turnBytes())
		}
		return
	}
	places := s.spread(1, len(m.columns))
	s.planEdges(m.batch, pass{kernel: m.tools.fft.First[radix], dstStride: s.strides[0], srcStride: legBytes}, len(places),
		func(p *pass, j, g, lane int) { p.add(g*s.size+places[j], (j*m.width+lane)*number, 0) })

	inner := newScheduler(m.tools, s.column)
	inner.ascend(len(m.columns)-1, []int{0})
	s.inner = inner.passes

	m.turn, places = pass{kernel: m.tools.fft.Turn}, s.outputs(len(m.columns))
	for g, start := range m.across.starts {
		m.turn.add(g*m.groupBytes, places[start], 0)
	}
}

func (m *matrix[F]) planRows() {
	s, fft, number, last := &m.across, m.tools.fft, m.numberBytes(), len(m.rows)-1
	inner := newScheduler(m.tools, s.column)
	if radix := m.rows[0]; m.fused && unrolled(radix) && fft.Plain[radix] != nil {
		inner.kernel[0] = fft.Plain[radix]
	}
	inner.descend(0, []block{{}})
	s.inner = inner.passes
	if !m.fused && last > 0 {
		// The first pass moves a group from the work buffer to one that stays in cache.
		first := &s.inner[0]
		first.fromSource, first.srcStride = true, len(first.steps)*m.cellBytes()
		for j := range first.steps {
			first.steps[j].Src = int32(j * m.cellBytes() / kernel.StepUnit)
		}
	}

	radix, groupBytes := m.rows[last], s.size
	edge := pass{kernel: fft.Last[radix], dstStride: m.width / radix * m.height * number, srcStride: s.strides[last]}
	if fft.PlainLast[radix] != nil && (radix == 1 || m.fused && last == 0) {
		edge.kernel = fft.PlainLast[radix]
	}
	if m.rowsInPlace() {
		groupBytes = m.groupBytes
	}
	places, twiddles := s.outputs(last), twiddleOffset[F](s.column, last, 0)
	batch := m.batch
	if m.fused {
		batch = len(s.starts)
	}
	s.planEdges(batch, edge, len(places), func(p *pass, k, g, lane int) {
		p.add((k*m.height+lane)*number, g*groupBytes+places[k], g*m.twiddleBytes+twiddles+k*(radix-1)*number)
	})
}

// rowsInPlace reports whether the second sweep stays within the work buffer.
func (m *matrix[F]) rowsInPlace() bool { return m.fused || len(m.rows) == 1 }

// planEdges makes the passes that touch the user's memory. They visit all the
// groups of a batch in turn, so as to use whole runs of cache lines.
func (s *sweep) planEdges(batch int, edge pass, butterflies int, add func(p *pass, butterfly, group, lane int)) {
	for i, first := range []int{0, (len(s.starts) - 1) / batch * batch} {
		if i == 1 && first == 0 {
			s.edge[1] = s.edge[0]
			break
		}
		starts := s.starts[first:min(first+batch, len(s.starts))]
		s.edge[i] = edge
		s.edge[i].steps = make([]kernel.Step, 0, butterflies*len(starts))
		for b := range butterflies {
			for g, start := range starts {
				add(&s.edge[i], b, g, start-starts[0])
			}
		}
	}
}

// groups returns the range of groups in batch b, and its edge pass.
func (s *sweep) groups(b, batch int) (first, end int, edge *pass) {
	first, end = b*batch, (b+1)*batch
	if end >= len(s.starts) {
		return first, len(s.starts), &s.edge[1]
	}
	return first, end, &s.edge[0]
}

// sweepColumns transforms batch b of the columns of src, into work.
func (m *matrix[F]) sweepColumns(b int, work, src, local unsafe.Pointer) {
	s := &m.down
	first, end, edge := s.groups(b, m.batch)
	edge.run(local, unsafe.Add(src, s.starts[first]*m.numberBytes()), nil)
	for g := first; g < end; g++ {
		column := unsafe.Add(local, (g-first)*s.size)
		for i := range s.inner {
			s.inner[i].run(column, column, pointer(m.columnTwiddles))
		}
		m.turn.run(unsafe.Add(work, s.starts[g]*m.cellBytes()), column, unsafe.Add(pointer(m.turnTwiddles), g*m.turnBytes()))
	}
}

// sweepRows transforms batch b of the rows in work, into dst.
func (m *matrix[F]) sweepRows(b int, dst, work, local unsafe.Pointer) {
	s := &m.across
	first, end, edge := s.groups(b, m.batch)
	work = unsafe.Add(work, first*m.groupBytes)
	twiddles := unsafe.Add(pointer(m.rowTwiddles), first*m.twiddleBytes)
	if m.rowsInPlace() {
		local = work
	}
	for g := range end - first {
		for i := range s.inner {
			row := unsafe.Add(local, g*s.size)
			from := row
			if s.inner[i].fromSource {
				from = unsafe.Add(work, g*m.groupBytes)
			}
			s.inner[i].run(row, from, unsafe.Add(twiddles, g*m.twiddleBytes))
		}
	}
	edge.run(unsafe.Add(dst, s.starts[first]*m.numberBytes()), local, twiddles)
}

// threadBytes is the least data that repays waking another thread.
const threadBytes = 256 << 10

func (m *matrix[F]) newRunner(threads int) runner {
	n := m.height * m.width
	work := pointer(aligned[F](len(m.across.starts) * m.groupBytes / sizeOf[F]()))
	run := m.fusedRunner(work)
	if !m.fused {
		run = m.sweepRunner(work, max(1, min(threads, n*m.numberBytes()/threadBytes)))
	}
	if m.width >= m.tools.lanes {
		return run
	}
	// The last row's cell would reach past the end of the input.
	padded := aligned[F](2 * (n + m.tools.lanes))
	return func(dst, src unsafe.Pointer) {
		copy(padded, numbers[F](src, n))
		run(dst, pointer(padded))
	}
}

func (m *matrix[F]) fusedRunner(work unsafe.Pointer) runner {
	s, turnTwiddles, twiddles := &m.across, pointer(m.turnTwiddles), pointer(m.rowTwiddles)
	return func(dst, src unsafe.Pointer) {
		m.turn.run(work, src, turnTwiddles)
		for g := range s.starts {
			row := unsafe.Add(work, g*m.groupBytes)
			for i := range s.inner {
				s.inner[i].run(row, row, twiddles)
			}
		}
		s.edge[0].run(dst, work, twiddles)
	}
}

func (m *matrix[F]) sweepRunner(work unsafe.Pointer, threads int) runner {
	locals := make([]unsafe.Pointer, threads)
	for i := range locals {
		locals[i] = pointer(aligned[F](m.batch * max(m.down.size, m.across.size) / sizeOf[F]()))
	}
	columns, rows := ceilDiv(len(m.down.starts), m.batch), ceilDiv(len(m.across.starts), m.batch)
	if threads == 1 {
		return func(dst, src unsafe.Pointer) {
			for b := range columns {
				m.sweepColumns(b, work, src, locals[0])
			}
			for b := range rows {
				m.sweepRows(b, dst, work, locals[0])
			}
		}
	}
	var to, from unsafe.Pointer
	crew := newCrew(threads)
	down := func(worker, b int) { m.sweepColumns(b, work, from, locals[worker]) }
	across := func(worker, b int) { m.sweepRows(b, to, work, locals[worker]) }
	return func(dst, src unsafe.Pointer) {
		to, from = dst, src
		crew.run(columns, down)
		crew.run(rows, across)
		to, from = nil, nil
	}
}
