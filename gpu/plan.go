package gpu

import (
	"fmt"
	"math"

	"github.com/spectrum/spectrum/gpu/internal/recipe"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

// A Plan transforms complex signals of one length n, in float32. Forward is
// X[k] = Σ x[j]·exp(-2πi·jk/n), unscaled, and Inverse scales by 1/n.
//
// Each call takes a batch: as many signals as src holds, one after another. dst may
// be src, but must not overlap it otherwise. A plan serves one goroutine, and one
// queue, at a time.
type Plan struct{ forward, inverse direction }

// A RealPlan is a [Plan] for real signals. The spectrum of each is bins 0 to n/2,
// and the inverse ignores the imaginary parts that symmetry makes 0. dst and src
// must not overlap.
type RealPlan struct{ forward, inverse direction }

// A direction is one way through a plan.
type direction struct {
	lane               *lane
	pipeline           *pipeline
	inverse            bool
	srcBytes, dstBytes int // of one transform
}

// NewPlan returns a plan for any n from 1 to [signal.MaxSize].
func NewPlan(d *Device, n int) (*Plan, error) {
	l, pipelines, err := prepare(d, plannerOf(recipe.ComplexFFT, n))
	if err != nil {
		return nil, err
	}
	size := n * pointBytes
	return &Plan{direction{l, pipelines[0], false, size, size}, direction{l, pipelines[0], true, size, size}}, nil
}

// Forward writes the spectra of src to dst.
func (p *Plan) Forward(dst, src []complex64) error {
	return p.forward.run(raw.Bytes(dst), raw.Bytes(src))
}

// Inverse writes the signals whose spectra are src to dst.
func (p *Plan) Inverse(dst, src []complex64) error {
	return p.inverse.run(raw.Bytes(dst), raw.Bytes(src))
}

// QueueForward is Forward on device memory. It returns at once, and q reports any failure.
func (p *Plan) QueueForward(q *Queue, dst, src Buffer) { p.forward.queue(q, dst, src) }

// QueueInverse is Inverse on device memory. It returns at once, and q reports any failure.
func (p *Plan) QueueInverse(q *Queue, dst, src Buffer) { p.inverse.queue(q, dst, src) }

// Close frees the plan's memory.
func (p *Plan) Close() { p.forward.close() }

// NewRealPlan returns a plan for any n from 1 to [signal.MaxSize].
func NewRealPlan(d *Device, n int) (*RealPlan, error) {
	l, pipelines, err := prepare(d, plannerOf(recipe.RealFFT, n), plannerOf(recipe.RealInverse, n))
	if err != nil {
		return nil, err
	}
	samples, bins := n*floatBytes, (n/2+1)*pointBytes
	return &RealPlan{direction{l, pipelines[0], false, samples, bins}, direction{l, pipelines[1], true, bins, samples}}, nil
}

// Forward writes the spectra of src to dst.
func (p *RealPlan) Forward(dst []complex64, src []float32) error {
	return p.forward.run(raw.Bytes(dst), raw.Bytes(src))
}

// Inverse writes the signals whose spectra are src to dst.
func (p *RealPlan) Inverse(dst []float32, src []complex64) error {
	return p.inverse.run(raw.Bytes(dst), raw.Bytes(src))
}

// QueueForward is Forward on device memory. It returns at once, and q reports any failure.
func (p *RealPlan) QueueForward(q *Queue, dst, src Buffer) { p.forward.queue(q, dst, src) }

// QueueInverse is Inverse on device memory. It returns at once, and q reports any failure.
func (p *RealPlan) QueueInverse(q *Queue, dst, src Buffer) { p.inverse.queue(q, dst, src) }

// Close frees the plan's memory.
func (p *RealPlan) Close() {
	p.forward.close()
	p.inverse.close()
}

// prepare returns a new lane, and a pipeline for each planner.
func prepare(d *Device, planners ...planner) (*lane, []*pipeline, error) {
	l, err := newLane(d)
	if err != nil {
		return nil, nil, err
	}
	var pipelines []*pipeline
	for _, plan := range planners {
		p, err := newPipeline(l.queue, plan)
		if err != nil {
			for _, made := range pipelines {
				made.close()
			}
			l.close()
			return nil, nil, err
		}
		pipelines = append(pipelines, p)
	}
	return l, pipelines, nil
}

// batch returns how many transforms a source of that size holds.
func (d direction) batch(dstBytes, srcBytes int) (int, error) {
	switch batch := srcBytes / d.srcBytes; {
	case srcBytes%d.srcBytes != 0:
		return 0, fmt.Errorf("the source has %d bytes, which is not a whole number of transforms of %d bytes", srcBytes, d.srcBytes)
	case dstBytes < batch*d.dstBytes:
		return 0, fmt.Errorf("the destination has %d bytes, and %d transforms need %d", dstBytes, batch, batch*d.dstBytes)
	case batch > math.MaxInt32:
		return 0, fmt.Errorf("%w: a batch of %d transforms, of at most %d", ErrLimit, batch, math.MaxInt32)
	default:
		return batch, nil
	}
}

func (d direction) queue(q *Queue, dst, src Buffer) {
	batch, err := d.batch(dst.Len(), src.Len())
	q.do(func() error { return err })
	d.lane.fft(q, d.pipeline, dst, src, batch, d.inverse)
}

// run sends a batch through the device in pieces, so that it may be of any size.
func (d direction) run(dst, src []byte) error {
	const pieceBytes = 64 << 20
	batch, err := d.batch(len(dst), len(src))
	step := max(1, pieceBytes/d.srcBytes)
	for first := 0; first < batch && err == nil; first += step {
		end := min(first+step, batch)
		err = d.lane.roundTrip(dst[first*d.dstBytes:end*d.dstBytes], src[first*d.srcBytes:end*d.srcBytes], &signal.Timing{},
			func(dst, src Buffer) { d.queue(d.lane.queue, dst, src) })
	}
	return err
}

func (d direction) close() {
	d.lane.close()
	d.pipeline.close()
}
