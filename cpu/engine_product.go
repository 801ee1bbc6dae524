package cpu

import (
	"slices"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A block of B, productDepth by productWidth, is packed to stay in L2. A band of
// a few rows of A, packed to stay in L1, then sweeps across it tile by tile.
const (
	productDepth = kernel.BandPitch
	productBytes = 256 << 10                       // of the block of B
	productWidth = productBytes / 4 / productDepth // at most
	maxTileRows  = 12

	// A result of up to smallResult values is also cut along the depth, into
	// at most maxSections that are each at least sectionDepth deep.
	smallResult  = 128 * 128
	maxSections  = 16
	sectionDepth = 16 * productDepth
)

// A multiplication is a product job cut into rectangles of the result.
type multiplication[T tensor.Element] struct {
	tensor.ProductJob
	kernels       *tensorKernels[T]
	alpha, beta   scalarOperand[T]
	rows, columns int // of a piece
	across, down  int
	depth         int  // of a section
	sums          []T  // where the sections put their results, one after another
	partial       []T  // sums, if there are several sections
	tall          bool // see isTall
	workers       workforce[productBuffers[T]]
}

type productBuffers[T tensor.Element] struct {
	block [productBytes / 4]T
	band  [maxTileRows * productDepth]T
	edge  [maxTileRows * productWidth]T
	tail  tail[T]
}

func (e *typedEngine[T, W]) runProduct(job tensor.ProductJob) {
	if min(job.M, job.N) == 1 {
		e.runProjection(job)
		return
	}
	p := e.products.get()
	p.ProductJob, p.kernels = job, e.kernels
	p.Dst.Strides[0], p.Dst.Strides[1] = job.N, 1
	// A narrow result wastes most of each tile, and a band of A that is short or lies across its memory is slow to pack.
	if p.tall = p.isTall(); !p.tall && job.N <= e.kernels.tileColumns/2 && job.M > 4*job.N && (job.K < shortRun || job.A.Strides[1] != 1) {
		p.transpose()
	}
	sections := p.cutDepth()
	p.alpha.set(T(p.Alpha))
	p.beta.set(T(p.Beta))
	tileRows, tileColumns := e.kernels.tileRows, e.kernels.tileColumns
	p.columns = min(p.N, productBytes/productDepth/job.Dst.Type.Size()/tileColumns*tileColumns)
	p.across = ceilDiv(p.N, p.columns)
	// Each piece packs its blocks of B anew, so rows are cut only to keep cores busy.
	down := ceilDiv(4*e.threads, p.across*sections)
	p.rows = max(ceilDiv(p.M, down*tileRows), 8) * tileRows
	p.down = ceilDiv(p.M, p.rows)
	work := max(min(p.M, p.rows), tileRows) * max(p.columns, tileColumns) * p.depth
	p.workers.spread(p, e.threads, sections*p.down*p.across, ceilDiv(32*grainSize, work))
	if sections > 1 {
		p.joinSections(elementsOf[T](&job.Dst)[:p.M*p.N], T(job.Beta))
	}
	p.ProductJob, p.sums = tensor.ProductJob{}, nil
	e.products.put(p)
}

// cutDepth returns the number of sections. It depends on the shape alone, so that sums round alike on any number of cores.
func (p *multiplication[T]) cutDepth() int {
	p.depth, p.sums = p.K, memoryOf[T](&p.Dst)
	if p.M*p.N > smallResult || p.K < 2*sectionDepth {
		return 1
	}
	p.depth = max(ceilDiv(p.K, maxSections*productDepth)*productDepth, sectionDepth)
	sections := ceilDiv(p.K, p.depth)
	p.partial = slices.Grow(p.partial[:0], sections*p.M*p.N)[:sections*p.M*p.N]
	p.sums, p.Dst.Offset, p.Beta = p.partial, 0, 0
	return sections
}

// joinSections sets dst to beta times itself, plus the results of all sections.
func (p *multiplication[T]) joinSections(dst []T, beta T) {
	if beta == 0 {
		clear(dst)
	}
	for i := range dst {
		dst[i] *= beta
	}
	for section := range slices.Chunk(p.partial, len(dst)) {
		combineRow(tensor.OpAdd, dst, section)
	}
}

// transpose restates the job as Dstᵀ = Bᵀ·Aᵀ.
func (p *multiplication[T]) transpose() {
	p.M, p.N, p.A, p.B = p.N, p.M, p.B, p.A
	for _, o := range [...]*tensor.Operand{&p.Dst, &p.A, &p.B} {
		o.Strides[0], o.Strides[1] = o.Strides[1], o.Strides[0]
	}
}

func (p *multiplication[T]) RunPieces(buffers *productBuffers[T], lo, hi int) {
	tileRows := p.kernels.tileRows
	for piece := lo; piece < hi; piece++ {
		section, top, left := piece/p.across/p.down, piece/p.across%p.down*p.rows, piece%p.across*p.columns
		bottom, width := min(top+p.rows, p.M), min(p.columns, p.N-left)
		if p.isTiny() {
			p.multiplyTiny(section, buffers)
			continue
		}
		if p.tall {
			top = p.multiplyTall(top, bottom, buffers)
		}
		first, end := section*p.depth, min((section+1)*p.depth, p.K)
		for k := first; k < end; k += productDepth {
			depth := min(productDepth, end-k)
			p.packBlock(buffers.block[:], k, depth, left, width)
			for row := top; row < bottom; row += tileRows {
				height := min(tileRows, bottom-row)
				p.packBand(buffers, row, height, k, depth)
				p.sweep(p.result(section, row, height, left, width), k == first, depth, buffers)
			}
		}
	}
}

// result returns a rectangle of a section's sums.
func (p *multiplication[T]) result(section, row, rows, column, columns int) rectangle {
	out := part(&p.Dst, row, rows, column, columns)
	out.offset += section * p.M * p.N
	return out
}

// part returns a rectangle of a matrix operand.
func part(o *tensor.Operand, row, rows, column, columns int) rectangle {
	return rectangle{o.Offset + row*o.Strides[0] + column*o.Strides[1], rows, columns, o.Strides[0], o.Strides[1]}
}

// packBlock lays out a block of B as dense panels, each as wide as a tile. What
// a narrower panel, or a lower band, leaves in place reaches only unused sums.
func (p *multiplication[T]) packBlock(block []T, k, depth, left, width int) {
	step, column := p.kernels.tileColumns, 0
	if whole := part(&p.B, k, depth, left, width); whole.columnStride == 1 && width >= step {
		b := memoryOf[T](&p.B)
		for row := range depth {
			at, soon := whole.offset+row*whole.rowStride, whole.offset+min(row+2, depth-1)*whole.rowStride
			p.kernels.deal(&block[row*step], &b[at], &b[soon], width/step, step*depth*sizeOf[T]())
		}
		column = width / step * step
	}
	for ; column < width; column += step {
		from := part(&p.B, k, depth, left+column, min(step, width-column))
		copyRectangle(block, rectangle{column * depth, depth, from.columns, step, 1}, memoryOf[T](&p.B), from)
	}
}

// packBand lays out alpha times some rows of A, productDepth apart.
func (p *multiplication[T]) packBand(buffers *productBuffers[T], row, height, k, depth int) {
	band := buffers.band[:]
	copyRectangle(band, rectangle{0, height, depth, productDepth, 1}, memoryOf[T](&p.A), part(&p.A, row, height, k, depth))
	for i := 0; i < height && p.Alpha != 1; i++ {
		values := band[i*productDepth:][:depth]
		p.kernels.run(tensor.OpMul, values, values, p.alpha[:], &values[0], &buffers.tail)
	}
}

// sweep adds the product of the packed band and block to a rectangle of the
// result, which the first sweep scales by beta. Whole tiles work where they lie,
// and the rest in the edge buffer.
func (p *multiplication[T]) sweep(out rectangle, first bool, depth int, buffers *productBuffers[T]) {
	dst, step, inPlace := p.sums, p.kernels.tileColumns, out
	if inPlace.columns = out.columns / step * step; out.rows < p.kernels.tileRows || out.columnStride != 1 {
		inPlace.columns = 0
	}
	p.multiply(dst, inPlace, first, buffers.block[:], depth, buffers)
	out.offset, out.columns = out.offset+inPlace.columns, out.columns-inPlace.columns
	if out.columns == 0 {
		return
	}
	edge := rectangle{0, out.rows, out.columns, ceilDiv(out.columns, step) * step, 1}
	if !first || p.Beta != 0 {
		copyRectangle(buffers.edge[:], edge, dst, out)
	}
	p.multiply(buffers.edge[:], edge, first, buffers.block[inPlace.columns*depth:], depth, buffers)
	copyRectangle(dst, out, buffers.edge[:], edge)
}

// multiply does a sweep on memory that has room for whole tiles.
func (p *multiplication[T]) multiply(dst []T, out rectangle, first bool, panels []T, depth int, buffers *productBuffers[T]) {
	for i := 0; i < out.rows && out.columns > 0 && first && p.Beta != 1; i++ {
		values := dst[out.offset+i*out.rowStride:][:out.columns]
		if p.Beta == 0 {
			clear(values)
		} else {
			p.kernels.run(tensor.OpMul, values, values, p.beta[:], &values[0], &buffers.tail)
		}
	}
	for column := 0; column < out.columns; column += p.kernels.tileColumns {
		p.kernels.multiplyTile(&dst[out.offset+column], &buffers.band[0], &panels[column*depth], out.rowStride*sizeOf[T](), depth/4, depth%4)
	}
}
