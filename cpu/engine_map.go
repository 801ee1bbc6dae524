package cpu

import "github.com/spectrum/spectrum/signal/tensor"

const (
	// tileSize is how many elements go through a chain together. A tile of each
	// operand fits in L1, so only the first and last step touch slower memory.
	tileSize = 1024

	// crossTile is the width of a tile that some operand lies across.
	crossTile = 32

	// grainSize is the fewest elements that are worth waking another core for.
	grainSize = 1 << 15
)

// A mapping is a map job cut into tiles. A tile spans the last axis and one other.
type mapping[T tensor.Element] struct {
	tensor.MapJob
	kernels       *tensorKernels[T]
	rowAxis       int
	rows, columns int // of a whole tile
	down, across  int // tiles along rowAxis and along the last axis
	scalars       [tensor.MaxSteps]scalarOperand[T]
	buffers       perWorker[tileBuffers[T]]
}

// tileBuffers hold the running value, and an operand that is not dense in memory.
type tileBuffers[T tensor.Element] struct{ value, operand [tileSize]T }

func (e *typedEngine[T, W]) runMap(job tensor.MapJob) {
	m := e.maps.get()
	m.MapJob, m.kernels = job, &e.kernels
	for i, step := range m.Program[:m.Steps] {
		m.scalars[i].set(T(step.Value))
	}
	m.buffers.reserve()
	tiles := m.cut()
	spread(m, tiles, piecesOf(grainSize, m.rows*m.columns))
	m.MapJob = tensor.MapJob{}
	e.maps.put(m)
}

// cut chooses the shape of the tiles, and returns how many there are.
func (m *mapping[T]) cut() int {
	last := m.Rank - 1
	m.rowAxis, m.rows, m.down = last-1, 1, 1
	m.columns = min(m.Shape[last], tileSize)
	if m.Rank > 1 {
		if axis := m.crossingAxis(); axis >= 0 {
			m.rowAxis = axis
			m.columns = min(m.columns, max(crossTile, tileSize/m.Shape[axis]))
		}
		m.rows = min(m.Shape[m.rowAxis], tileSize/m.columns)
		m.down = piecesOf(m.Shape[m.rowAxis], m.rows)
	}
	m.across = piecesOf(m.Shape[last], m.columns)
	tiles := m.down * m.across
	for axis, length := range m.Shape[:last] {
		if axis != m.rowAxis {
			tiles *= length
		}
	}
	return tiles
}

// crossingAxis returns the axis that a transposed input is contiguous along, or -1.
// Tiles that span it use the whole of each cache line that they fetch.
func (m *mapping[T]) crossingAxis() int {
	last := m.Rank - 1
	for i := range m.Inputs {
		strides := &m.In[i].Strides
		for axis, stride := range strides[:last] {
			if stride*stride == 1 && max(strides[last], -strides[last]) > 1 {
				return axis
			}
		}
	}
	return -1
}

// A tile is a rectangle of a job, with its first element at a position on each axis.
type tile struct {
	position      [tensor.MaxRank]int
	rows, columns int
}

func (m *mapping[T]) runPieces(worker, lo, hi int) {
	buffers, last := m.buffers.of(worker), m.Rank-1
	t := tile{rows: 1}
	for piece := lo; piece < hi; piece++ {
		rest := piece / m.across
		t.position[last] = (piece - rest*m.across) * m.columns
		t.columns = min(m.columns, m.Shape[last]-t.position[last])
		if m.Rank > 1 {
			t.position[m.rowAxis], rest = rest%m.down*m.rows, rest/m.down
			t.rows = min(m.rows, m.Shape[m.rowAxis]-t.position[m.rowAxis])
		}
		for axis := last - 1; axis >= 0; axis-- {
			if axis != m.rowAxis {
				t.position[axis], rest = rest%m.Shape[axis], rest/m.Shape[axis]
			}
		}
		m.runTile(&t, buffers)
	}
}

// runTile takes a tile through the chain. It reads and writes dense operands where they lie.
func (m *mapping[T]) runTile(t *tile, buffers *tileBuffers[T]) {
	n := t.rows * t.columns
	out, memory := m.locate(&m.Dst, t), memoryOf[T](&m.Dst)
	working := buffers.value[:n]
	result := working
	if out.dense() {
		result = memory[out.offset:][:n]
	}
	value := working
	switch {
	case m.Steps == 0:
		value = m.fetch(&m.In[0], t, result)
	case m.Inputs > 0:
		value = m.fetch(&m.In[0], t, working)
	}
	for i, step := range m.Program[:m.Steps] {
		if i == m.Steps-1 {
			working = result
		}
		if step.Input == 0 {
			m.kernels.withScalar(step.Op, working, value, &m.scalars[i])
		} else {
			m.kernels.withVector(step.Op, working, value, m.fetch(&m.In[step.Input], t, buffers.operand[:n]))
		}
		value = working
	}
	if !out.dense() || &value[0] != &result[0] {
		copyRectangle(memory, out, value, out.packed())
	}
}

// fetch returns the tile of an input: its own memory if it can, and else buffer, filled.
func (m *mapping[T]) fetch(in *tensor.Operand, t *tile, buffer []T) []T {
	from := m.locate(in, t)
	switch {
	case in.Type == m.Dst.Type && from.dense():
		return memoryOf[T](in)[from.offset:][:len(buffer)]
	case in.Type == m.Dst.Type:
		copyRectangle(buffer, from.packed(), memoryOf[T](in), from)
	case in.Type == tensor.Float32:
		convertRectangle(buffer, memoryOf[float32](in), from)
	case in.Type == tensor.Int32:
		convertRectangle(buffer, memoryOf[int32](in), from)
	default:
		convertRectangle(buffer, memoryOf[float64](in), from)
	}
	return buffer
}

func (m *mapping[T]) locate(o *tensor.Operand, t *tile) rectangle {
	r := rectangle{offset: o.Offset, rows: t.rows, columns: t.columns, columnStride: o.Strides[m.Rank-1]}
	for axis, position := range t.position[:m.Rank] {
		r.offset += position * o.Strides[axis]
	}
	if m.Rank > 1 {
		r.rowStride = o.Strides[m.rowAxis]
	}
	return r
}
