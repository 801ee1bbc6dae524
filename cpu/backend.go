package cpu

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"time"

	"github.com/spectrum/spectrum/internal/segment"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

type backend struct{}

// New returns the CPU backend.
func New() signal.Backend { return &backend{} }

func (*backend) Device() signal.Device {
	return signal.Device{Backend: "cpu", Name: "Go, 1 thread", Double: true}
}
func (*backend) Engine() tensor.Engine { return newEngine() }
func (*backend) Close() error          { return nil }

func (*backend) Transform(ctx context.Context, op signal.Op, dst, src []complex64) (signal.Timing, error) {
	return transform(ctx, op, dst, src)
}

func (*backend) Transform64(ctx context.Context, op signal.Op, dst, src []complex128) (signal.Timing, error) {
	return transform(ctx, op, dst, src)
}

func since(start time.Time) signal.Timing {
	d := time.Since(start)
	return signal.Timing{Backend: "cpu", Kernel: d, Total: d}
}

func transform[C Complex](ctx context.Context, op signal.Op, dst, src []C) (signal.Timing, error) {
	start, n := time.Now(), len(src)
	plan, err := NewPlan[C](n)
	if err != nil {
		return signal.Timing{}, err
	}
	switch op {
	case signal.FFT:
		plan.Forward(dst, src)
	case signal.IFFT:
		plan.Inverse(dst, src)
	case signal.DFT, signal.DFTRoots:
		out, roots := make([]C, n), make([]complex128, n)
		for k := range roots {
			roots[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n))
		}
		for k := 0; k < n && ctx.Err() == nil; k++ {
			var sum complex128
			for j, x := range src {
				sum += complex128(x) * roots[j*k%n]
			}
			out[k] = C(sum)
		}
		copy(dst, out)
	default:
		return signal.Timing{}, fmt.Errorf("%q is not a Fourier operation", op)
	}
	return since(start), ctx.Err()
}

func (*backend) Power(ctx context.Context, job signal.PowerJob, frames io.Reader, emit func(signal.PowerRow) error) (signal.Timing, error) {
	start := time.Now()
	if err := job.Check(); err != nil {
		return signal.Timing{}, err
	}
	plan, _ := NewPlan[complex128](job.Size)
	f, bins := job.Format, job.Bins()
	cutter := segment.NewCutter(signal.Cancellable(ctx, frames), len(job.Window)*f.FrameSize(), job.Hop*f.FrameSize())
	block, values := make([]byte, cutter.Size(1)), make([]float64, len(job.Window)*f.Width())
	x, row := make([]complex128, job.Size), signal.PowerRow{Power: make([]float64, bins*f.Channels)}
	for {
		n, err := cutter.Next(block, 1)
		if err == nil && row.Segments > 0 && (n == 0 || row.Segments == job.Pool) {
			err = emit(row)
			row.Segments = 0
			clear(row.Power)
		}
		if err != nil || n == 0 {
			return since(start), err
		}
		f.Decode(values, block)
		for c := range f.Channels {
			for i, w := range job.Window {
				if at := i * f.Width(); f.Complex {
					x[i] = complex(values[at+2*c]*w, values[at+2*c+1]*w)
				} else {
					x[i] = complex(values[at+c]*w, 0)
				}
			}
			for k, v := range plan.run(x)[:bins] {
				p, to := real(v)*real(v)+imag(v)*imag(v), &row.Power[c*bins+k]
				if job.Max {
					*to = max(*to, p)
				} else {
					*to += p
				}
			}
		}
		row.Segments++
	}
}
