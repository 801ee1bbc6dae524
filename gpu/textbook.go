package gpu

import (
	"context"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/shaders"
	"github.com/spectrum/spectrum/signal"
)

type stageParams struct{ count, n, span uint32 }

func stageOf(count, n, span int) []byte {
	return Params(&stageParams{uint32(count), uint32(n), uint32(span)})
}

// tracedProgram is a kernel of textbook.h whose threads sign what they write.
func tracedProgram(entry string, groupSize int) Program {
	return Program{File: "textbook.h", Entry: entry, Threads: groupSize, Defines: Defines{"TRACE": 1}}
}

// timedProgram is a kernel of textbook.h as it would be run for its result.
func timedProgram(entry string) Program {
	return Program{File: "textbook.h", Entry: entry, Defines: Defines{"TRACE": 0}}
}

// Trace runs a program, and reads back the data and the threads' signatures after
// each stage.
func (t *textbook) Trace(ctx context.Context, job signal.TraceJob) ([]signal.Stage, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	tr := tracer{job: job}
	_, err := t.run(ctx, func(w *workbench) {
		tr.workbench = w
		if job.Program == signal.AddVectors || job.Program == signal.SigmoidEach {
			tr.eachElement()
		} else {
			tr.fft()
		}
	})
	if err != nil {
		return nil, err
	}
	return tr.stages, nil
}

type tracer struct {
	*workbench
	job    signal.TraceJob
	stages []signal.Stage
}

// stage runs one traced kernel on the buffers, and records who wrote each value.
// The caller fills in the values.
func (t *tracer) stage(number int, entry string, threads, span int, buffers ...Buffer) []signal.Cell {
	n := len(t.job.Input)
	kernel, trace := t.compile(tracedProgram(entry, t.job.GroupSize)), t.buffer(benchTrace, 16*n)
	t.submit(func(launch launcher) { launch(kernel, threads, stageOf(n, n, span), append(buffers, trace)...) })
	signed := make([]uint32, 4*n)
	t.download(raw.Bytes(signed), trace)
	cells := make([]signal.Cell, n)
	for i := range cells {
		s := signed[4*i:]
		cells[i] = signal.Cell{Thread: int(s[0]), Group: int(s[1]), Reads: [2]int{int(s[2]), int(s[3])}}
	}
	t.stages = append(t.stages, signal.Stage{Launch: number, Kernel: entry, Source: shaders.Listing(entry), Cells: cells})
	return cells
}

func (t *tracer) eachElement() {
	n := len(t.job.Input)
	realParts := func(slot int, values []complex64) Buffer {
		parts := make([]float32, n)
		for i, v := range values {
			parts[i] = real(v)
		}
		return t.upload(slot, raw.Bytes(parts))
	}
	in, out := realParts(benchInput, t.job.Input), t.buffer(benchOutput, 4*n)
	var cells []signal.Cell
	if t.job.Program == signal.AddVectors {
		cells = t.stage(0, "vector_add", n, 0, in, realParts(benchSpare, t.job.Addend), out)
	} else {
		cells = t.stage(0, "sigmoid_each", n, 0, in, out)
	}
	values := make([]float32, n)
	t.download(raw.Bytes(values), out)
	for i, v := range values {
		cells[i].Value = complex(v, 0)
	}
}

func (t *tracer) fft() {
	n := len(t.job.Input)
	x, data, roots := t.upload(benchInput, raw.Bytes(t.job.Input)), t.buffer(benchOutput, 8*n), t.roots(n)
	read := func(cells []signal.Cell) []complex64 {
		values := make([]complex64, n)
		t.download(raw.Bytes(values), data)
		for i, v := range values {
			cells[i].Value = v
		}
		return values
	}
	reversed := read(t.stage(0, "bit_reverse", n, 0, x, data))
	for span := 1; span < n; span *= 2 {
		if t.job.Program == signal.FFTByBarriers && span <= t.job.GroupSize {
			// The host cannot look into threadgroup memory, so the launch runs
			// again from its start, and stops one stage later each time.
			t.upload(benchOutput, raw.Bytes(reversed))
			read(t.stage(1, "butterflies_shared", n/2, span, data, roots))
		} else {
			read(t.stage(t.stages[len(t.stages)-1].Launch+1, "butterfly", n/2, span, data, roots))
		}
	}
}

// attemptRows is how many partial sums of each bin the device leaves to the host,
// so that summing keeps enough threads busy.
const attemptRows = 32

// Attempt sums the power spectra of frames with the kernels of a design.
func (t *textbook) Attempt(ctx context.Context, design signal.Design, frames []complex64) ([]float64, signal.Timing, error) {
	const n = signal.AttemptSize
	count := len(frames)
	if err := design.Check(count); err != nil {
		return nil, signal.Timing{}, err
	}
	rows := make([]float32, min(count, attemptRows*n))
	timing, err := t.run(ctx, func(w *workbench) {
		x, roots := w.upload(benchInput, raw.Bytes(frames)), w.roots(n)
		data, sums, unused := w.buffer(benchOutput, 8*count), w.buffer(benchSpare, 4*len(rows)), w.buffer(benchTrace, word)
		var transform func(launcher)
		if design == signal.Stockham {
			stockham := w.compile(timedProgram("stockham_shared"))
			transform = func(launch launcher) {
				launch(stockham, count/n*stockham.Threads(), stageOf(count, n, 0), x, data, roots)
			}
		} else {
			reverse, butterfly := w.compile(timedProgram("bit_reverse")), w.compile(timedProgram("butterfly"))
			transform = func(launch launcher) {
				launch(reverse, count, stageOf(count, n, 0), x, data, unused)
				for span := 1; span < n; span *= 2 {
					launch(butterfly, count/2, stageOf(count, n, span), data, roots, unused)
				}
			}
		}
		sumPower := w.compile(timedProgram("sum_power"))
		w.submit(func(launch launcher) {
			transform(launch)
			launch(sumPower, len(rows), stageOf(count, n, len(rows)), data, sums)
		})
		w.download(raw.Bytes(rows), sums)
	})
	if err != nil {
		return nil, timing, err
	}
	power := make([]float64, n)
	for i, v := range rows {
		power[i%n] += float64(v)
	}
	return power, timing, nil
}
