// Package twin is the CPU's twin of the kernels that the lessons show. It plays
// their threads one after another, in float32, so the lessons work without a GPU
// and the real kernels have something to be checked against.
package twin

import (
	"context"
	"math"
	"math/bits"

	"github.com/spectrum/spectrum/shaders"
	"github.com/spectrum/spectrum/signal"
)

// Teacher is a [signal.Teacher] that needs no device.
type Teacher struct{}

// Root returns exp(-2πi·m/n), with the angle reduced in integers.
func Root(m, n int) complex128 {
	sin, cos := math.Sincos(-2 * math.Pi * float64(m%n) / float64(n))
	return complex(cos, sin)
}

// Roots returns the first count powers of Root(1, n), each rounded once.
func Roots(count, n int) []complex64 {
	roots := make([]complex64, count)
	for m := range roots {
		roots[m] = complex64(Root(m, n))
	}
	return roots
}

// Times returns w·b in float32 throughout, as a kernel does. Go's own product of
// complex64 values may work in float64.
func Times(w, b complex64) complex64 {
	return complex(real(w)*real(b)-imag(w)*imag(b), real(w)*imag(b)+imag(w)*real(b))
}

// Reversed returns i with its last log2(n) bits in reverse order.
func Reversed(i, n int) int {
	return i&^(n-1) | int(bits.Reverse32(uint32(i))>>(32-bits.TrailingZeros(uint(n))))
}

// butterfly does the work of thread t in the stage of a span, and returns the
// upper of the two places that it changes.
func butterfly(data, roots []complex64, t, span int) (top int) {
	k := t & (span - 1)
	top = 2*t - k
	a, wb := data[top], Times(roots[k*(len(roots)/span)], data[top+span])
	data[top], data[top+span] = a+wb, a-wb
	return top
}

// FFT writes to dst the textbook transforms of the frames in src, which it must
// not overlap. Roots holds the first half of the roots of unity, and so sets the
// length of a frame: a power of two.
func FFT(dst, src, roots []complex64) {
	n := 2 * len(roots)
	for i := range dst {
		dst[i] = src[Reversed(i, n)]
	}
	for span := 1; span < n; span *= 2 {
		for t := range len(dst) / 2 {
			butterfly(dst, roots, t, span)
		}
	}
}

// Trace runs a program and returns its data as it stood after each stage.
func (Teacher) Trace(ctx context.Context, job signal.TraceJob) ([]signal.Stage, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	x := job.Input
	switch job.Program {
	case signal.AddVectors:
		return []signal.Stage{eachElement(job, "vector_add", func(i int) (complex64, int) {
			return complex(real(x[i])+real(job.Addend[i]), 0), i
		})}, ctx.Err()
	case signal.SigmoidEach:
		return []signal.Stage{eachElement(job, "sigmoid_each", func(i int) (complex64, int) {
			return complex(float32(1/(1+math.Exp(-float64(real(x[i]))))), 0), i
		})}, ctx.Err()
	}
	return Race(job, Slip{}), ctx.Err()
}

// eachElement is a stage in which thread i writes value i, from one place.
func eachElement(job signal.TraceJob, kernel string, thread func(i int) (value complex64, from int)) signal.Stage {
	stage := signal.Stage{Kernel: kernel, Source: shaders.Listing(kernel)}
	for i := range job.Input {
		value, from := thread(i)
		stage.Cells = append(stage.Cells, signal.Cell{Value: value, Thread: i, Group: i / job.GroupSize, Reads: [2]int{from, from}})
	}
	return stage
}

// A Slip is what can happen if the barrier after a stage is left out: one thread
// is late with its writes, and in the next stage another reads the value that was
// there before. The zero Slip is none.
type Slip struct{ Stage, Thread int }

// Race simulates an FFT program in which a thread slips, and returns its stages.
// The job must pass its check. No real kernel lacks the barrier, since its
// results could then differ from run to run.
func Race(job signal.TraceJob, slip Slip) []signal.Stage {
	n := len(job.Input)
	data, roots := make([]complex64, n), Roots(n/2, n)
	stages := []signal.Stage{eachElement(job, "bit_reverse", func(i int) (complex64, int) {
		data[i] = job.Input[Reversed(i, n)]
		return data[i], Reversed(i, n)
	})}
	for span := 1; span < n; span *= 2 {
		number := len(stages)
		last := stages[number-1]
		stage := signal.Stage{Launch: last.Launch + 1, Kernel: "butterfly", Cells: make([]signal.Cell, n)}
		if job.Program == signal.FFTByBarriers && span <= job.GroupSize {
			stage.Launch, stage.Kernel = 1, "butterflies_shared"
		}
		stage.Source = shaders.Listing(stage.Kernel)
		if slip.Stage > 0 && slip.Stage == number-1 {
			unwrite(data, stages, slip, span)
		}
		for t := range n / 2 {
			top := butterfly(data, roots, t, span)
			reads := [2]int{top, top + span}
			for _, at := range reads {
				stage.Cells[at] = signal.Cell{Value: data[at], Thread: t, Group: t / job.GroupSize, Reads: reads}
			}
		}
		stages = append(stages, stage)
	}
	return stages
}

// unwrite puts back the old value in each place that the late thread writes and
// another thread reads in the stage of this span.
func unwrite(data []complex64, stages []signal.Stage, slip Slip, span int) {
	top := 2*slip.Thread - slip.Thread%span
	for at, cell := range stages[slip.Stage].Cells {
		if cell.Thread == slip.Thread && at != top && at != top+span {
			data[at] = stages[slip.Stage-1].Cells[at].Value
		}
	}
}
