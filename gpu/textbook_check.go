package gpu

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
)

func init() {
	register(suite{name: "dft", check: onTextbook(checkDFT), variants: func(info DeviceInfo) []Program {
		return []Program{dftProgram(signal.DFT, info), dftProgram(signal.DFTRoots, info)}
	}})
	register(suite{name: "textbook", check: onTextbook(checkTraces, checkAttempts), variants: func(DeviceInfo) (programs []Program) {
		for _, entry := range []string{"vector_add", "sigmoid_each", "bit_reverse", "butterfly", "butterflies_shared"} {
			programs = append(programs, tracedProgram(entry, checkedGroup))
		}
		for _, entry := range []string{"bit_reverse", "butterfly", "stockham_shared", "sum_power"} {
			programs = append(programs, timedProgram(entry))
		}
		return programs
	}})
}

// checkedGroup is the size of the traced groups in a check.
const checkedGroup = 4

func onTextbook(checks ...func(context.Context, *textbook) error) func(context.Context, *Device) error {
	return func(ctx context.Context, d *Device) error {
		t := newTextbook(d)
		defer t.close()
		for _, check := range checks {
			if err := check(ctx, t); err != nil {
				return err
			}
		}
		return nil
	}
}

// uneven returns n values of size about 1, with no symmetry to hide a mistake.
func uneven(n int) []complex64 {
	x := make([]complex64, n)
	for i := range x {
		at := float64(i)
		x[i] = complex64(complex(math.Sin(at*at+1), math.Cos(0.7*at*at)))
	}
	return x
}

// directBin returns one bin of the DFT of x, in float64.
func directBin(x []complex64, k int) (sum complex128) {
	for j, v := range x {
		sum += complex128(v) * twin.Root(j*k, len(x))
	}
	return sum
}

// checkDFT runs each DFT on a length that fills no whole group, in several launches.
func checkDFT(ctx context.Context, t *textbook) error {
	x := uneven(67)
	got := make([]complex64, len(x))
	for _, op := range []signal.Op{signal.DFT, signal.DFTRoots} {
		if _, err := t.run(ctx, func(w *workbench) { w.dft(op, got, x, 20*len(x)) }); err != nil {
			return err
		}
		for k, v := range got {
			if want := directBin(x, k); !(cmplx.Abs(complex128(v)-want) < 2e-5) {
				return fmt.Errorf("%s: bin %d is %v, and should be %v", op, k, v, complex64(want))
			}
		}
	}
	return nil
}

func checkTraces(ctx context.Context, t *textbook) error {
	x := uneven(4 * checkedGroup)
	for _, job := range []signal.TraceJob{
		{Program: signal.AddVectors, Input: x[:10], Addend: x[6:]},
		{Program: signal.SigmoidEach, Input: append(x[:7:7], 1e30, -1e30)},
		{Program: signal.FFTByLaunches, Input: x},
		{Program: signal.FFTByBarriers, Input: x},
	} {
		job.GroupSize = checkedGroup
		if err := checkTrace(ctx, t, job); err != nil {
			return err
		}
	}
	return nil
}

// checkTrace compares every value, thread, group and read with the CPU twin's.
func checkTrace(ctx context.Context, t *textbook, job signal.TraceJob) error {
	got, err := t.Trace(ctx, job)
	if err != nil {
		return err
	}
	want, err := twin.Teacher{}.Trace(ctx, job)
	if err != nil {
		return err
	}
	for s, stage := range want {
		if len(got) != len(want) || got[s].Kernel != stage.Kernel || got[s].Launch != stage.Launch {
			return fmt.Errorf("stage %d should be %s, in launch %d", s, stage.Kernel, stage.Launch)
		}
		for i, cell := range stage.Cells {
			g := got[s].Cells[i]
			if cmplx.Abs(complex128(g.Value-cell.Value)) < 1e-5 {
				g.Value = cell.Value
			}
			if g != cell {
				return fmt.Errorf("%s, stage %d: value %d is %+v, and should be %+v", stage.Kernel, s, i, g, cell)
			}
		}
	}
	return nil
}

func checkAttempts(ctx context.Context, t *textbook) error {
	frames := uneven(2 * signal.AttemptSize)
	want, _, err := twin.Teacher{}.Attempt(ctx, signal.LaunchPerStage, frames)
	if err != nil {
		return err
	}
	for _, design := range []signal.Design{signal.LaunchPerStage, signal.Stockham} {
		got, _, err := t.Attempt(ctx, design, frames)
		if err != nil {
			return err
		}
		for k := range got {
			// A bin's power is about the number of samples.
			if !(math.Abs(got[k]-want[k]) < 1e-5*(want[k]+float64(len(frames)))) {
				return fmt.Errorf("design %d: the power in bin %d is %g, and should be %g", design, k, got[k], want[k])
			}
		}
	}
	return nil
}
