package cpu

import (
	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A block of B, productDepth by productWidth, is packed to stay in L2. A band of
// a few rows of A, packed to stay in L1, then sweeps across it tile by tile.
const (
	productDepth   = kernel.BandPitch
	productBytes   = 256 << 10 // of the block of B
	maxTileRows    = 12
	maxTileColumns = 32
)

// A multiplication is a product job cut into rectangles of the result.
type multiplication[T tensor.Element] struct {
	tensor.ProductJob
	kernels       *tensorKernels[T]
	alpha, beta   scalarOperand[T]
	rows, columns int // of a piece
	across        int
	workers       workforce[productBuffers[T]]
}

type productBuffers[T tensor.Element] struct {
	block [productBytes / 4]T
	band  [maxTileRows * productDepth]T
	edge  [maxTileRows * maxTileColumns]T
	tail  tail[T]
}

func (e *typedEngine[T, W]) runProduct(job tensor.ProductJob) {
	if min(job.M, job.N) == 1 {
		e.runProjection(job)
		return
	}
	p := e.products.get()
	p.ProductJob, p.kernels = job, e.kernels
	p.alpha.set(T(job.Alpha))
	p.beta.set(T(job.Beta))
	tileRows, tileColumns := e.kernels.tileRows, e.kernels.tileColumns
	p.columns = min(p.N, productBytes/productDepth/job.Dst.Type.Size()/tileColumns*tileColumns)
	p.across = ceilDiv(p.N, p.columns)
	// Each piece packs its blocks of B anew, so rows are cut only to keep cores busy.
	down := ceilDiv(4*e.threads, p.across)
	p.rows = max(ceilDiv(p.M, down*tileRows), 8) * tileRows
	p.workers.spread(p, e.threads, ceilDiv(p.M, p.rows)*p.across, ceilDiv(32*grainSize, min(p.M, p.rows)*p.columns*p.K))
	p.ProductJob = tensor.ProductJob{}
	e.products.put(p)
}

func (p *multiplication[T]) RunPieces(buffers *productBuffers[T], lo, hi int) {
	tileRows := p.kernels.tileRows
	for piece := lo; piece < hi; piece++ {
		top, left := piece/p.across*p.rows, piece%p.across*p.columns
		bottom, width := min(top+p.rows, p.M), min(p.columns, p.N-left)
		for k := 0; k < p.K; k += productDepth {
			depth := min(productDepth, p.K-k)
			p.packBlock(buffers.block[:], k, depth, left, width)
			for row := top; row < bottom; row += tileRows {
				height := min(tileRows, bottom-row)
				out := rectangle{p.Dst.Offset + row*p.N + left, height, width, p.N, 1}
				if k == 0 {
					p.applyBeta(out, buffers)
				}
				p.packBand(buffers, row, height, k, depth)
				p.sweep(out, depth, buffers)
			}
		}
	}
}

// part returns a rectangle of a matrix operand.
func part(o *tensor.Operand, row, rows, column, columns int) rectangle {
	return rectangle{o.Offset + row*o.Strides[0] + column*o.Strides[1], rows, columns, o.Strides[0], o.Strides[1]}
}

// packBlock lays out a block of B as dense panels, each as wide as a tile.
func (p *multiplication[T]) packBlock(block []T, k, depth, left, width int) {
	step, column := p.kernels.tileColumns, 0
	if whole := part(&p.B, k, depth, left, width); whole.columnStride == 1 {
		b := memoryOf[T](&p.B)
		for row := range depth {
			at, soon := whole.offset+row*whole.rowStride, whole.offset+min(row+2, depth-1)*whole.rowStride
			p.kernels.deal(&block[row*step], &b[at], &b[soon], width/step, step*depth*sizeOf[T]())
		}
		column = width / step * step
	}
	for ; column < width; column += step {
		from := part(&p.B, k, depth, left+column, min(step, width-column))
		if from.columns < step {
			clear(block[column*depth:][:step*depth])
		}
		copyRectangle(block, rectangle{column * depth, depth, from.columns, step, 1}, memoryOf[T](&p.B), from)
	}
}

// packBand lays out alpha times some rows of A, productDepth apart.
func (p *multiplication[T]) packBand(buffers *productBuffers[T], row, height, k, depth int) {
	band := buffers.band[:]
	copyRectangle(band, rectangle{0, height, depth, productDepth, 1}, memoryOf[T](&p.A), part(&p.A, row, height, k, depth))
	clear(band[height*productDepth : p.kernels.tileRows*productDepth])
	for i := 0; i < height && p.Alpha != 1; i++ {
		values := band[i*productDepth:][:depth]
		p.kernels.run(tensor.OpMul, values, values, p.alpha[:], &values[0], &buffers.tail)
	}
}

func (p *multiplication[T]) applyBeta(out rectangle, buffers *productBuffers[T]) {
	for i := 0; i < out.rows && p.Beta != 1; i++ {
		values := memoryOf[T](&p.Dst)[out.offset+i*out.rowStride:][:out.columns]
		if p.Beta == 0 {
			clear(values)
		} else {
			p.kernels.run(tensor.OpMul, values, values, p.beta[:], &values[0], &buffers.tail)
		}
	}
}

// sweep adds the product of the packed band and block to a rectangle of the result.
func (p *multiplication[T]) sweep(out rectangle, depth int, buffers *productBuffers[T]) {
	dst, rows, columns := memoryOf[T](&p.Dst), p.kernels.tileRows, p.kernels.tileColumns
	for column := 0; column < out.columns; column += columns {
		panel := &buffers.block[column*depth]
		t := rectangle{out.offset + column, out.rows, min(columns, out.columns-column), out.rowStride, 1}
		if t.rows == rows && t.columns == columns {
			p.kernels.multiplyTile(&dst[t.offset], &buffers.band[0], panel, t.rowStride*sizeOf[T](), depth/4, depth%4)
			continue
		}
		edge := rectangle{0, t.rows, t.columns, columns, 1}
		copyRectangle(buffers.edge[:], edge, dst, t)
		p.kernels.multiplyTile(&buffers.edge[0], &buffers.band[0], panel, columns*sizeOf[T](), depth/4, depth%4)
		copyRectangle(dst, t, buffers.edge[:], edge)
	}
}
