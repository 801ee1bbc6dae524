package cpu

import "github.com/spectrum/spectrum/signal/tensor"

// A projection is a product in which one factor is a vector. Each value of the
// matrix is then used once, so it is read where it lies instead of being packed.
// Its pieces are rows of the matrix, strips of rows, or sections of its only row.
type projection[T tensor.Element, W float64 | int64] struct {
	kernels     *tensorKernels[T]
	dst, matrix []T
	layout      rectangle // of the matrix, with a row for each result
	vector      []T
	alpha, beta T
	sections    [enoughPieces]W
	strip       int
	workers     workforce[stripBuffers[T, W]]
}

func (e *typedEngine[T, W]) runProjection(job tensor.ProductJob) {
	matrix, vector := &job.A, &job.B
	layout, along := part(matrix, 0, job.M, 0, job.K), part(vector, 0, job.K, 0, 1).transposed()
	if job.N > 1 {
		matrix, vector = vector, matrix
		layout, along = part(matrix, 0, job.K, 0, job.N).transposed(), part(vector, 0, 1, 0, job.K)
	}
	p := e.projections.get()
	p.kernels, p.dst, p.matrix, p.layout = e.kernels, elementsOf[T](&job.Dst), memoryOf[T](matrix), layout
	p.alpha, p.beta = T(job.Alpha), T(job.Beta)
	if along.dense() {
		p.vector = elementsOf[T](vector)[:job.K]
	} else {
		p.vector = make([]T, job.K)
		copyRectangle(p.vector, along.packed(), memoryOf[T](vector), along)
	}
	if p.strip = 1; layout.rowStride == 1 && layout.rows >= shortRun {
		p.strip = min(max(ceilDiv(layout.rows, e.threads*maxLanes), 4)*maxLanes, stripWidth)
	}
	if layout.rows == 1 {
		p.workers.spread(p, e.threads, enoughPieces, ceilDiv(enoughPieces*grainSize, job.K))
		var sum W
		for _, section := range p.sections {
			sum += section
		}
		p.store(0, sum)
	} else {
		p.workers.spread(p, e.threads, ceilDiv(layout.rows, p.strip), ceilDiv(grainSize, p.strip*job.K))
	}
	p.dst, p.matrix, p.vector = nil, nil, nil
	e.projections.put(p)
}

func (p *projection[T, W]) RunPieces(buffers *stripBuffers[T, W], lo, hi int) {
	lanes, depth := buffers.folded[:p.kernels.lanes], len(p.vector)
	for piece := lo; piece < hi; piece++ {
		switch row := piece * p.strip; {
		case p.layout.rows == 1:
			size := max(ceilDiv(depth, enoughPieces), tileSize)
			p.sections[piece] = p.dot(0, min(piece*size, depth), min((piece+1)*size, depth), lanes)
		case p.strip == 1:
			p.store(row, p.dot(row, 0, depth, lanes))
		default:
			sums := buffers.values[:min(p.strip, p.layout.rows-row)]
			p.addColumns(sums, p.layout.offset+row, buffers.folded[:len(sums)])
			for i, sum := range sums {
				p.store(row+i, sum)
			}
		}
	}
}

func (p *projection[T, W]) store(row int, sum W) {
	result := p.alpha * T(sum)
	if p.beta != 0 {
		result += p.beta * p.dst[row]
	}
	p.dst[row] = result
}

// dot multiplies positions k up to end of the vector by those of a row.
func (p *projection[T, W]) dot(row, k, end int, lanes []T) (sum W) {
	at, stride := p.layout.offset+row*p.layout.rowStride, p.layout.columnStride
	for stride == 1 && end-k >= 2*len(lanes) {
		vectors := min(p.kernels.vectorsIn(end-k), 4*foldDepth)
		p.kernels.dot(&lanes[0], &p.matrix[at+k], &p.vector[k], vectors/4, vectors%4)
		sum, k = combineRun(tensor.OpAdd, sum, lanes), k+vectors*len(lanes)
	}
	for ; k < end; k++ {
		sum += W(p.vector[k]) * W(p.matrix[at+k*stride])
	}
	return sum
}

// addColumns multiplies the vector by a strip of rows whose columns are contiguous.
func (p *projection[T, W]) addColumns(sums []W, at int, acc []T) {
	clear(sums)
	vectors, stride := p.kernels.vectorsIn(len(acc)), p.layout.columnStride
	plain := func(k, from int) {
		for i, v := range p.matrix[at+k*stride:][from:len(acc)] {
			acc[from+i] += p.vector[k] * v
		}
	}
	for k := 0; k < len(p.vector); {
		clear(acc)
		end := min(k+foldDepth, len(p.vector))
		for ; k+4 <= end; k += 4 {
			p.kernels.scaleRows(&acc[0], &p.matrix[at+k*stride], stride*sizeOf[T](), vectors, &p.vector[k])
			for i := range 4 {
				plain(k+i, vectors*p.kernels.lanes)
			}
		}
		for ; k < end; k++ {
			plain(k, 0)
		}
		absorb(tensor.OpAdd, outcome[W]{values: sums}, acc, 0)
	}
}
