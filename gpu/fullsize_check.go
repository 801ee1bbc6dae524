package gpu

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

// The other suites run transforms that are short enough for direct sums. This one
// runs the large radices and full threadgroups of real jobs.
func init() {
	register(suite{
		name:     "full size",
		variants: func(DeviceInfo) []Program { return nil }, // the fft suite lists them
		check:    checkFullSize,
	})
}

func checkFullSize(ctx context.Context, d *Device) error {
	for _, job := range []struct {
		tone  decay
		check func(decay, *Device) error
	}{{4096, decay.checkTransform}, {4096, decay.checkPower}, {10007, decay.checkTransform}} {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := job.check(job.tone, d); err != nil {
			return fmt.Errorf("%d points: %w", job.tone, err)
		}
	}
	return nil
}

// A decay is that many points of a fading tone. They form a geometric series, so each
// bin of their spectrum has a formula.
type decay int

func (n decay) exponent() complex128 { return complex(-4/float64(n), 1) }

func (n decay) point(j int) complex128 { return cmplx.Exp(complex(float64(j), 0) * n.exponent()) }

func (n decay) bin(k int) complex128 {
	return (1 - n.point(int(n))) / (1 - cmplx.Exp(n.exponent()-complex(0, 2*math.Pi*float64(k)/float64(n))))
}

func (n decay) checkTransform(d *Device) error {
	plan, err := NewPlan(d, int(n))
	if err != nil {
		return err
	}
	defer plan.Close()
	src, got, want := make([]complex64, n), make([]complex64, n), make([]complex64, n)
	for i := range src {
		src[i], want[i] = complex64(n.point(i)), complex64(n.bin(i))
	}
	if err := plan.Forward(got, src); err != nil {
		return err
	}
	return checkClose(raw.As[float32](got), raw.As[float32](want), 1e-6)
}

// checkPower takes the real part as one segment. It compares magnitudes, since among
// powers the peak would hide a wrong bin.
func (n decay) checkPower(d *Device) error {
	size := int(n)
	job := signal.PowerJob{Format: signal.PCM(signal.F32, 1), Window: slices.Repeat([]float64{1}, size), Size: size, Hop: size / 2}
	plan, err := NewPowerPlan(d, job)
	if err != nil {
		return err
	}
	defer plan.Close()
	frames, got, want := make([]float32, size), make([]float32, job.Bins()), make([]float32, job.Bins())
	for j := range frames {
		frames[j] = float32(real(n.point(j)))
	}
	err = plan.lane.roundTrip(raw.Bytes(got), raw.Bytes(frames), &signal.Timing{}, func(dst, src Buffer) {
		plan.Queue(plan.lane.queue, dst, src, size)
	})
	if err != nil {
		return err
	}
	for k, power := range got {
		got[k], want[k] = float32(math.Sqrt(float64(power))), float32(cmplx.Abs(n.bin(k)+cmplx.Conj(n.bin(-k)))/2)
	}
	return checkClose(got, want, 1e-6)
}
