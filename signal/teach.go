package signal

import (
	"context"
	"fmt"
	"math/bits"
)

// A Teacher runs the kernels that the lessons show, and reports what their
// threads did. Every GPU backend is one. Its methods are safe for concurrent use.
type Teacher interface {
	// Trace runs a program and returns its data as it stood after each stage.
	Trace(ctx context.Context, job TraceJob) ([]Stage, error)

	// Attempt sums the power spectra of consecutive frames of [AttemptSize]
	// samples, in the way that design says.
	Attempt(ctx context.Context, design Design, frames []complex64) (power []float64, t Timing, err error)
}

// A Program is a sequence of launches that can be traced.
type Program int

// The programs. The stages of an FFT are its bit reversal, then log2(n) rounds
// of butterflies; the others have one stage.
const (
	AddVectors    Program = iota // the real parts of Input and Addend, one thread per element
	SigmoidEach                  // the sigmoid of the real parts of Input, one thread per element
	FFTByLaunches                // the textbook FFT: one launch per stage
	FFTByBarriers                // stages that stay within a threadgroup share one launch
)

// MaxTraceGroup is the most threads in a traced threadgroup.
const MaxTraceGroup = 16

// A TraceJob is a program and its input.
type TraceJob struct {
	Program   Program
	Input     []complex64 // for an FFT, a power of two long, and at least twice GroupSize
	Addend    []complex64 // for AddVectors, as long as Input
	GroupSize int         // threads per threadgroup: a power of two up to MaxTraceGroup
}

// Check reports what is wrong with the job, if anything.
func (j TraceJob) Check() error {
	n, fft := len(j.Input), j.Program == FFTByLaunches || j.Program == FFTByBarriers
	switch {
	case j.Program < AddVectors || j.Program > FFTByBarriers:
		return fmt.Errorf("trace: unknown program %d", j.Program)
	case bits.OnesCount(uint(j.GroupSize)) != 1 || j.GroupSize > MaxTraceGroup || j.GroupSize < 1:
		return fmt.Errorf("trace: group size %d must be a power of two up to %d", j.GroupSize, MaxTraceGroup)
	case n == 0:
		return fmt.Errorf("trace: program %d has no input", j.Program)
	case j.Program == AddVectors && len(j.Addend) != n:
		return fmt.Errorf("trace: cannot add %d values to %d", len(j.Addend), n)
	case fft && (bits.OnesCount(uint(n)) != 1 || n < 2*j.GroupSize):
		return fmt.Errorf("trace: length %d must be a power of two, at least %d", n, 2*j.GroupSize)
	}
	return nil
}

// A Stage is the data after one step of a program.
type Stage struct {
	Launch int      // counted from 0; a barrier parts stages of the same launch
	Kernel string   // the kernel's name
	Source []string // the lines of its body
	Cells  []Cell
}

// A Cell is one value of a [Stage], and the thread that wrote it.
type Cell struct {
	Value  complex64
	Thread int    // counted over the whole launch
	Group  int    // the thread's threadgroup
	Reads  [2]int // the places that it read; the same twice if it read one
}

// A Design is a way to arrange a batch of FFTs. Each ends with a launch that sums
// the power, which is the step that [Backend.Power] fuses with the rest.
type Design int

// The designs.
const (
	LaunchPerStage Design = iota // bit reversal, then a launch for each stage
	Stockham                     // every stage in one launch, in threadgroup memory
)

// AttemptSize is the length of a frame in [Teacher.Attempt].
const AttemptSize = 1024

// Check reports what is wrong with an attempt of this design on so many samples.
func (d Design) Check(samples int) error {
	switch {
	case d != LaunchPerStage && d != Stockham:
		return fmt.Errorf("attempt: unknown design %d", d)
	case samples < 1 || samples%AttemptSize != 0 || samples > MaxSize:
		return fmt.Errorf("attempt: %d samples must be whole frames of %d, and at most %d", samples, AttemptSize, MaxSize)
	}
	return nil
}
