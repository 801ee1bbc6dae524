package gpu

import (
	"fmt"

	"github.com/spectrum/spectrum/gpu/internal/recipe"
	"github.com/spectrum/spectrum/signal"
)

// batchPoints bounds the points of one launch, and so the scratch memory of a
// batch and the time for which it keeps a display waiting.
const batchPoints = 1 << 26

// plannerOf binds a kind of transform to a length.
func plannerOf(kind func(int, recipe.Limits) (recipe.Job, error), n int) planner {
	return func(limits recipe.Limits) (recipe.Job, error) {
		if n < 1 || n > signal.MaxSize {
			return recipe.Job{}, fmt.Errorf("a transform has from 1 to %d points, not %d", signal.MaxSize, n)
		}
		return kind(n, limits)
	}
}

// fft queues a batch of transforms on q, with the lane's scratch memory.
func (l *lane) fft(q *Queue, p *pipeline, dst, src Buffer, batch int, inverse bool) {
	params := unscaled()
	if inverse {
		params.sign, params.scaleRe, params.scaleIm = -1, 1/float32(p.Length), -1/float32(p.Length)
	}
	points := int(min(batchPoints, q.device.info.MaxBuffer/pointBytes))
	step := min(batch, max(1, points/p.Points()))
	scratch := reserve(q, &l.scratch, step*p.scratchBytes(), false)
	for first := 0; first < batch; first += step {
		count := min(step, batch-first)
		params.srcFirst, params.dstFirst = uint32(first), uint32(first)
		p.launch(q, p.stages, count, count, params, operands{dst, src, scratch, p.tables})
		l.launches += len(p.stages)
	}
}
