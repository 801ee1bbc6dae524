package cpu

import (
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// dense multiplies by the n×n matrix of the transform. Where the result fits in a
// few registers, that one short loop beats any sequence of passes.
type dense[F kernel.Float] struct {
	kernel func(dst, end, src, table unsafe.Pointer, n int)
	n, end int // end is the offset in bytes of the last vector, which may overlap
	table  []F
}

func newDense[F kernel.Float](tools *toolkit[F], n int) *dense[F] {
	lanes, vectors := tools.lanes, ceilDiv(2*n, tools.lanes)
	d := &dense[F]{tools.fft.Dense[vectors], n, (2*n - lanes) * sizeOf[F](), aligned[F](2 * n * vectors * lanes)}
	w, row, to := newRoots(n), make([]F, 2*n), d.table
	for j := range n {
		for _, part := range []complex128{1, 1i} {
			for k := range n {
				put(row, k, part*w.at(j*k%n))
			}
			for v := range vectors {
				to = to[copy(to, row[min(v*lanes, 2*n-lanes):][:lanes]):]
			}
		}
	}
	return d
}

func (d *dense[F]) newRunner(int) runner { return d.apartRunner() }

func (d *dense[F]) apartRunner() runner {
	kernel, n, end, table := d.kernel, d.n, d.end, pointer(d.table)
	return func(dst, src unsafe.Pointer) { kernel(dst, unsafe.Add(dst, end), src, table, n) }
}
