package gpu

import (
	"cmp"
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
	whole   bool
	section int // the depth of each, or 0 if the product is not cut into sections
}

func (v productVariant) program() Program {
	return Program{
		File: "tensor_product.h", Entry: "tensor_product",
		Threads: v.m / v.rows * v.n / v.columns, SharedBytes: 2 * v.k * (v.m + v.n + 8) * word,
		Defines: Defines{
			"TILE_M": v.m, "TILE_N": v.n, "TILE_K": v.k, "ROWS": v.rows, "COLUMNS": v.columns,
			"RESIDENT": v.resident, "WHOLE": int(flagWord(v.whole)), "SECTION": v.section,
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
	if t := e.tilings[len(e.tilings)-1]; t.count(&job) < e.units() && job.K >= 4*sectionDepth {
		return e.deepProduct(job, t)
	}
	return e.submit(func(q *Queue) error {
		kernel, t, err := e.productKernel(&job)
		for k := 0; k < job.K && err == nil; k += launchDepth {
			depth := min(launchDepth, job.K-k)
			err = e.launchProduct(q, kernel, &job, k, depth, t.count(&job), t.m*t.n*depth)
			job.Beta = 1
		}
		return err
	})
}

// count returns how many tiles cover a job's result.
func (t tiling) count(job *tensor.ProductJob) int { return ceilDiv(job.M, t.m) * ceilDiv(job.N, t.n) }

// launchProduct multiplies from position k on, in some groups that each add up so many terms.
func (e *engine) launchProduct(q *Queue, kernel *Kernel, job *tensor.ProductJob, k, depth, groups, terms int) error {
	var buffers [3]Buffer
	if err := bind(buffers[:], &job.Dst, &job.A, &job.B); err != nil {
		return err
	}
	p := productParams{
		a:       newProductFactor(&job.A, job.M, job.A.Strides[0], k, job.A.Strides[1]),
		b:       newProductFactor(&job.B, job.N, job.B.Strides[1], k, job.B.Strides[0]),
		cOffset: uint32(job.Dst.Offset), depth: uint32(depth),
		alpha: wordOf(job.Dst.Type, job.Alpha), beta: wordOf(job.Dst.Type, job.Beta),
	}
	batch := max(e.device.info.Units, 1) * max(launchTermsPerUnit/terms, 1)
	for first := 0; first < groups; first += batch {
		p.firstTile = uint32(first)
		q.Launch(kernel, min(batch, groups-first), Params(&p), buffers[:]...)
		q.Flush()
	}
	return nil
}

// sectionDepth is how much of a deep product one group takes.
const sectionDepth = 512

// deepProduct does a product with too few tiles to keep the device busy. Sections
// of the depth are multiplied side by side, each into a layer of its own, and the
// layers are then summed. A first layer holds the result so far.
func (e *engine) deepProduct(job tensor.ProductJob, t tiling) error {
	size, typ := job.M*job.N, job.Dst.Type
	sections := min(ceilDiv(job.K, sectionDepth), max(maxSpareBytes/word/size-1, 8*e.units()/t.count(&job)))
	memory, err := e.Alloc((1 + sections) * size * word)
	if err != nil {
		return err
	}
	defer memory.Close()
	result, layers := job.Dst, tensor.Operand{Buffer: memory, Type: typ, Strides: [tensor.MaxRank]int{1}}
	result.Strides = layers.Strides
	carry := tensor.MapJob{Rank: 1, Shape: [tensor.MaxRank]int{size}, Dst: layers, Inputs: 1, In: [tensor.MaxInputs]tensor.Operand{result}, Steps: 1}
	if carry.Program[0] = (tensor.Instruction{Op: tensor.OpMul, Value: job.Beta}); job.Beta == 0 {
		carry.Program[0].Op = tensor.OpSet
	}
	job.Dst, job.Beta = tensor.Operand{Buffer: memory, Type: typ, Offset: size}, 0
	for k := 0; k < job.K && err == nil; k += sections * sectionDepth {
		depth := min(sections*sectionDepth, job.K-k)
		used := ceilDiv(depth, sectionDepth)
		err = cmp.Or(
			e.Map(carry),
			e.submit(func(q *Queue) error {
				kernel, err := e.compileProduct(productVariant{t, typ == tensor.Int32, sectionDepth})
				if err != nil {
					return err
				}
				return e.launchProduct(q, kernel, &job, k, depth, used*t.count(&job), t.m*t.n*sectionDepth)
			}),
			e.Reduce(tensor.ReduceJob{Block: tensor.Block{Outer: 1, Length: 1 + used, Inner: size}, Dst: result, Src: layers}),
		)
		carry.Steps = 0
	}
	return err
}

// units returns how many groups keep a device busy, even one that has few units or does not count them.
func (e *engine) units() int { return max(e.device.info.Units, 32) }

// productKernel returns the first tiling that fits the device and keeps all its units busy.
func (e *engine) productKernel(job *tensor.ProductJob) (kernel *Kernel, t tiling, err error) {
	for i, t := range e.tilings {
		tiles, last := job.M/t.m*(job.N/t.n), i == len(e.tilings)-1
		if !last && tiles < e.units() {
			continue
		}
		if kernel, err = e.compileProduct(productVariant{tiling: t, whole: job.Dst.Type == tensor.Int32}); !errors.Is(err, ErrLimit) {
			return kernel, t, err
		}
	}
	return nil, t, err
}

func (e *engine) compileProduct(variant productVariant) (kernel *Kernel, err error) {
	if e.products[variant] == nil {
		e.products[variant], err = e.device.Compile(variant.program())
	}
	return e.products[variant], err
}
