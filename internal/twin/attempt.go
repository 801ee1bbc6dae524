package twin

import (
	"context"
	"time"

	"github.com/spectrum/spectrum/signal"
)

// Attempt sums the power spectra of frames, with loops in place of launches.
// LaunchPerStage takes all the frames through one stage before the next. Stockham
// takes one frame through every stage, while it stays in the CPU's cache.
func (Teacher) Attempt(ctx context.Context, design signal.Design, frames []complex64) ([]float64, signal.Timing, error) {
	const n = signal.AttemptSize
	if err := design.Check(len(frames)); err != nil {
		return nil, signal.Timing{}, err
	}
	began := time.Now()
	data, roots, power := make([]complex64, len(frames)), Roots(n/2, n), make([]float64, n)
	start := time.Now()
	if design == signal.LaunchPerStage {
		FFT(data, frames, roots)
	} else {
		spare := make([]complex64, n)
		for at := 0; at < len(frames); at += n {
			a := data[at : at+n]
			copy(a, frames[at:])
			for span := 1; span < n; span *= 4 {
				stockhamStage(spare, a, roots, span)
				stockhamStage(a, spare, roots, 2*span)
			}
		}
	}
	for i, v := range data {
		power[i%n] += float64(real(v)*real(v) + imag(v)*imag(v))
	}
	return power, signal.Timing{Backend: "cpu", Setup: start.Sub(began), Kernel: time.Since(start), Total: time.Since(began)}, ctx.Err()
}

func stockhamStage(to, from, roots []complex64, span int) {
	half, stride := len(roots), len(roots)/span
	for t := range half {
		k := t & (span - 1)
		a, wb := from[t], Times(roots[k*stride], from[t+half])
		to[2*t-k], to[2*t-k+span] = a+wb, a-wb
	}
}
