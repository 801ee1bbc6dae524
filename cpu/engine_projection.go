package cpu

import "github.com/spectrum/spectrum/signal/tensor"

// A projection is a product in which one factor is a vector. Each value of the
// matrix is then used once, so it is read where it lies instead of being packed.
// There is one piece for each row of the matrix, or for each strip of them.
type projection[T tensor.Element, W float64 | int64] struct {
	kernels        *tensorKernels[T]
	dst, matrix    []T
	layout         rectangle // of the matrix, with a row for each result
	vector, packed []T
	alpha, beta    T
	strip          int
	workers        workforce[stripBuffers[T, W]]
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
		p.packed = append(p.packed[:0], make([]T, job.K)...)
		p.vector = p.packed
		copyRectangle(p.vector, along.packed(), memoryOf[T](vector), along)
	}
	if p.strip = 1; layout.rowStride == 1 && layout.rows >= shortRun {
		p.strip = min(max(ceilDiv(layout.rows, e.threads*maxLanes), 4)*maxLanes, stripWidth)
	}
	p.workers.spread(p, e.threads, ceilDiv(layout.rows, p.strip), ceilDiv(grainSize, p.strip*job.K))
	p.dst, p.matrix, p.vector = nil, nil, nil
	e.projections.put(p)
}

func (p *projection[T, W]) runPieces(buffers *stripBuffers[T, W], lo, hi int) {
	for row := lo * p.strip; row < min(hi*p.strip, p.layout.rows); row += p.strip {
		sums, at := buffers.values[:min(p.strip, p.layout.rows-row)], p.layout.offset+row*p.layout.rowStride
		if p.strip == 1 {
			sums[0] = p.dot(at, buffers.folded[:p.kernels.lanes])
		} else {
			p.addColumns(sums, at, buffers.folded[:len(sums)])
		}
		for i, sum := range sums {
			result := p.alpha * T(sum)
			if p.beta != 0 {
				result += p.beta * p.dst[row+i]
			}
			p.dst[row+i] = result
		}
	}
}

// dot multiplies the vector by the row that starts at an element of the matrix.
func (p *projection[T, W]) dot(at int, lanes []T) (sum W) {
	k, stride := 0, p.layout.columnStride
	for stride == 1 && p.kernels.dot != nil && len(p.vector)-k >= 2*len(lanes) {
		vectors := min(p.kernels.vectorsIn(len(p.vector)-k), 4*foldDepth)
		p.kernels.dot(&lanes[0], &p.matrix[at+k], &p.vector[k], vectors/4, vectors%4)
		sum, k = combineRun(tensor.OpAdd, sum, lanes), k+vectors*len(lanes)
	}
	at += k * stride
	for _, v := range p.vector[k:] {
		sum += W(v) * W(p.matrix[at])
		at += stride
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
		for ; p.kernels.scaleRows != nil && k+4 <= end; k += 4 {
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
