package gpu

import (
	"errors"

	"github.com/spectrum/spectrum/signal/tensor"
)

// A tiling is how tensor_product.h divides its work.
type tiling struct {
	m, n, k       int // of a group's tile
	rows, columns int // of a thread's sums
	resident      int // groups that should fit in one compute unit
}

// productTilings runs from the fastest on a large product to the one that any device can run.
func productTilings() []tiling {
	return []tiling{{128, 128, 8, 8, 8, 2}, {64, 64, 16, 8, 4, 4}, {32, 32, 8, 4, 4, 1}}
}

// A productVariant is all that a product kernel is compiled for.
type productVariant struct {
	tiling
	whole bool
}

func (v productVariant) program() Program {
	return Program{
		File: "tensor_product.h", Entry: "tensor_product",
		Threads: v.m / v.rows * v.n / v.columns, SharedBytes: 2 * v.k * (v.m + v.n + 8) * word,
		Defines: Defines{
			"TILE_M": v.m, "TILE_N": v.n, "TILE_K": v.k, "ROWS": v.rows, "COLUMNS": v.columns,
			"RESIDENT": v.resident, "WHOLE": int(flagWord(v.whole)),
		},
	}
}

// These mirror the structs in tensor_product.h.
type (
	productFactor struct{ offset, lines, lineStride, kStride, alongK, aligned uint32 }
	productParams struct {
		a, b                                   productFactor
		cOffset, depth, firstTile, alpha, beta uint32
	}
)

// newProductFactor describes an operand from position k on, given its strides.
func newProductFactor(o *tensor.Operand, lines, lineStride, k, kStride int) productFactor {
	offset := o.Offset + k*kStride
	alongK := kStride*kStride < lineStride*lineStride
	within, between := lineStride, kStride
	if alongK {
		within, between = kStride, lineStride
	}
	aligned := within == 1 && between%4 == 0 && offset%4 == 0
	return productFactor{uint32(offset), uint32(lines), uint32(lineStride), uint32(kStride), flagWord(alongK), flagWord(aligned)}
}

// These limits keep each launch far below any watchdog's.
const (
	launchDepth        = 1 << 16
	launchTermsPerUnit = 1 << 30
)

func (e *engine) Product(job tensor.ProductJob) error {
	return e.submit(func(q *Queue) error {
		var buffers [3]Buffer
		if err := bind(buffers[:], &job.Dst, &job.A, &job.B); err != nil {
			return err
		}
		kernel, t, err := e.productKernel(&job)
		if err != nil {
			return err
		}
		tiles := ceilDiv(job.M, t.m) * ceilDiv(job.N, t.n)
		p := productParams{cOffset: uint32(job.Dst.Offset), alpha: wordOf(job.Dst.Type, job.Alpha), beta: wordOf(job.Dst.Type, job.Beta)}
		for k := 0; k < job.K; k += launchDepth {
			depth := min(launchDepth, job.K-k)
			p.a = newProductFactor(&job.A, job.M, job.A.Strides[0], k, job.A.Strides[1])
			p.b = newProductFactor(&job.B, job.N, job.B.Strides[1], k, job.B.Strides[0])
			batch := max(e.device.info.Units, 1) * max(launchTermsPerUnit/(t.m*t.n*depth), 1)
			for first := 0; first < tiles; first += batch {
				p.depth, p.firstTile = uint32(depth), uint32(first)
				q.Launch(kernel, min(batch, tiles-first), Params(&p), buffers[:]...)
				q.Flush()
			}
			p.beta = wordOf(job.Dst.Type, 1)
		}
		return nil
	})
}

// leastTiles stands in for the units of a device that has few, or does not count them.
const leastTiles = 32

// productKernel returns the first tiling that fits the device and keeps all its units busy.
func (e *engine) productKernel(job *tensor.ProductJob) (kernel *Kernel, t tiling, err error) {
	for i, t := range e.tilings {
		tiles, last := job.M/t.m*(job.N/t.n), i == len(e.tilings)-1
		if !last && tiles < max(e.device.info.Units, leastTiles) {
			continue
		}
		variant := productVariant{tiling: t, whole: job.Dst.Type == tensor.Int32}
		if kernel = e.products[variant]; kernel != nil {
			return kernel, t, nil
		}
		if kernel, err = e.device.Compile(variant.program()); !errors.Is(err, ErrLimit) {
			e.products[variant] = kernel
			return kernel, t, err
		}
	}
	return nil, t, err
}
