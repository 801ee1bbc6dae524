package cpu

import (
	"sync/atomic"

	"github.com/spectrum/spectrum/signal/tensor"
)

// A picking is an indexed copy, with one piece for each index.
type picking[T tensor.Element] struct {
	tensor.PickJob
	outside atomic.Bool
	workers workforce[struct{}]
}

func (e *typedEngine[T, W]) runPick(job tensor.PickJob) error {
	p := e.picks.get()
	defer e.picks.put(p)
	p.PickJob = job
	p.workers.spread(p, e.threads, job.Outer*job.Inner, grainSize/4)
	p.PickJob = tensor.PickJob{}
	if p.outside.Swap(false) {
		return tensor.ErrIndex
	}
	return nil
}

func (p *picking[T]) RunPieces(_ *struct{}, lo, hi int) {
	wide, narrow := memoryOf[T](&p.Wide), elementsOf[T](&p.Narrow)[lo:hi]
	length, inner := p.Length, p.Inner
	outerStride, stride, innerStride := p.Wide.Strides[0], p.Wide.Strides[1], p.Wide.Strides[2]
	block, column := p.Wide.Offset+lo/inner*outerStride, lo%inner
	for i, index := range elementsOf[int32](&p.Index)[lo:hi] {
		at := block + int(index)*stride + column*innerStride
		switch {
		case index == p.Ignore:
			if !p.Scatter {
				narrow[i] = 0
			}
		case uint(index) >= uint(length):
			p.outside.Store(true)
			return
		case p.Scatter:
			wide[at] = narrow[i]
		default:
			narrow[i] = wide[at]
		}
		if column++; column == inner {
			block, column = block+outerStride, 0
		}
	}
}
