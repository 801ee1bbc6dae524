package signal

import (
	"context"
	"errors"
	"time"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// prepareSigmoid readies the sigmoid of the real parts of x, and of any imaginary parts.
func prepareSigmoid[T float32 | float64](ctx context.Context, b Backend, p Precision, x Samples) operation {
	stride := 2
	if x.Complex {
		stride = 1
	}
	parts := raw.As[float64](x.Values)
	src, dst := make([]T, len(parts)/stride), make([]T, len(parts)/stride)
	for i := range src {
		src[i] = T(parts[i*stride])
	}
	warm := false
	run := func() (Timing, error) {
		if err := ctx.Err(); err != nil {
			return Timing{}, err
		}
		var compile Timing
		if !warm { // A GPU compiles at the first launch, which is set-up and not kernel time.
			var err error
			if compile, err = timeSigmoid(b, dst[:1], src[:1]); err != nil {
				return Timing{}, err
			}
			warm = true
		}
		timing, err := timeSigmoid(b, dst, src)
		timing.Setup += compile.Total
		timing.Total += compile.Total
		return timing, err
	}
	result := func() Samples {
		out := Samples{make([]complex128, len(x.Values)), x.Complex}
		parts := raw.As[float64](out.Values)
		for i, v := range dst {
			parts[i*stride] = float64(v)
		}
		return out
	}
	return operation{run, result, p}
}

// timeSigmoid waits for the engine after each phase, to time them apart.
func timeSigmoid[T float32 | float64](b Backend, dst, src []T) (Timing, error) {
	engine, start := b.Engine(), time.Now()
	timing := Timing{Backend: b.Device().Backend}
	phase := func(spent *time.Duration, err error) error {
		err = errors.Join(err, engine.Sync())
		*spent = time.Since(start) - timing.Total
		timing.Total += *spent
		return err
	}
	in, err := tensor.Wrap(engine, src)
	if err != nil {
		return timing, err
	}
	defer in.Close()
	out, err := tensor.Wrap(engine, dst)
	if err != nil {
		return timing, err
	}
	defer out.Close()
	err = errors.Join(
		phase(&timing.Setup, nil),
		phase(&timing.Upload, tensor.Upload(in, src)),
		phase(&timing.Kernel, tensor.Sigmoid(out, in)),
		phase(&timing.Download, tensor.Download(dst, out)),
	)
	if b.Device().Double { // It worked in Go's own memory, so nothing was copied.
		timing.Backend, timing.Upload, timing.Download = "cpu", 0, 0
	}
	return timing, err
}
