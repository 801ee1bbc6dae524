package cpu

import "github.com/spectrum/spectrum/signal/tensor"

// isTiny reports whether the result would fill so little of a tile that a dot product for each value is quicker.
func (p *multiplication[T]) isTiny() bool {
	return p.M <= maxTileRows && 3*p.M*p.N <= p.kernels.tileRows*p.kernels.tileColumns && p.K >= productDepth
}

// multiplyTiny does one section of a tiny result, with a vector of sums for each value.
func (p *multiplication[T]) multiplyTiny(section int, buffers *productBuffers[T]) {
	lanes, end := p.kernels.lanes, min((section+1)*p.depth, p.K)
	n := p.M * p.N * lanes
	band, columns, sums, dots := buffers.band[:], buffers.block[:], buffers.edge[:n], buffers.edge[n:][:n]
	clear(sums)
	for k := section * p.depth; k < end; k += productDepth {
		depth := min(productDepth, end-k)
		if depth < productDepth {
			clear(band[:p.M*productDepth])
			clear(columns[:p.N*productDepth])
		}
		p.packBand(buffers, 0, p.M, k, depth)
		copyRectangle(columns, rectangle{0, p.N, depth, productDepth, 1}, memoryOf[T](&p.B), part(&p.B, k, depth, 0, p.N).transposed())
		for i := range p.M {
			for j := range p.N {
				p.kernels.dot(&dots[(i*p.N+j)*lanes], &band[i*productDepth], &columns[j*productDepth], p.kernels.vectorsIn(productDepth)/4, 0)
			}
		}
		p.kernels.run(tensor.OpAdd, sums, sums, dots, &sums[0], &buffers.tail)
	}
	for i := range p.M * p.N {
		var sum T
		for _, v := range sums[i*lanes:][:lanes] {
			sum += v
		}
		dst := &p.sums[p.result(section, i/p.N, 1, i%p.N, 1).offset]
		if p.Beta != 0 {
			sum += p.beta[0] * *dst
		}
		*dst = sum
	}
}

// isTall reports whether A has rows so short that packing them would cost more than
// the arithmetic, and so spaced that some of them form a band where they lie.
func (p *multiplication[T]) isTall() bool {
	return p.K >= 4 && p.K <= 2*shortRun && productDepth%p.K == 0 && p.A.Strides[0] == p.K && p.A.Strides[1] == 1 &&
		p.N%4 == 0 && p.N <= p.kernels.tileColumns && p.M >= p.kernels.tileRows*productDepth/p.K && p.Alpha == 1 && p.Beta == 0
}

// multiplyTall does whole batches of interleaved bands from row top on, and returns the first row that is left.
func (p *multiplication[T]) multiplyTall(top, bottom int, buffers *productBuffers[T]) int {
	a, dst, width := elementsOf[T](&p.A), elementsOf[T](&p.Dst), p.kernels.tileColumns
	bands := productDepth / p.K
	batch := bands * p.kernels.tileRows
	panel, sums := buffers.block[:p.K*width], buffers.block[p.K*width:][:batch*width]
	p.packBlock(panel, 0, p.K, 0, p.N)
	for ; top+batch <= bottom; top += batch {
		clear(sums)
		for band := range bands {
			p.kernels.multiplyTile(&sums[band*width], &a[(top+band)*p.K], &panel[0], bands*width*sizeOf[T](), p.K/4, 0)
		}
		out := dst[top*p.N:][:batch*p.N]
		for row := sums; len(out) > 0; out, row = out[p.N:], row[width:] {
			for i := 0; i < p.N; i += 4 {
				values := [4]T(row[i:])
				*(*[4]T)(out[i:]) = values
			}
		}
	}
	return top
}
