package learn

import (
	"context"
	"time"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
)

func slowerPages(choices) []page {
	return []page{
		{"Where the time goes", withMachine(anatomyStep)},
		{"A longer FFT", withMachine(lengthStep)},
		{"Many FFTs at once", withMachine(batchStep)},
		{"Searching a table", withMachine(rowsStep)},
		{"Search as you type", withMachine(typedStep)},
	}
}

func withMachine(build func(*scene, machine) step) func(*scene) step {
	return func(s *scene) step {
		m, ok := s.backends()
		if !ok {
			return step{}
		}
		st := build(s, m)
		if st.origin.text == "" {
			st.origin = m.measured()
		}
		return st
	}
}

// powersOf4 returns count sizes, each four times the one before.
func powersOf4(first, count int) []int {
	sizes := make([]int, count)
	for i := range sizes {
		sizes[i] = first << (2 * i)
	}
	return sizes
}

// The kinds of a GPU's time, as places among the theme's colours. The first two
// colours are for the CPU and the GPU as a whole.
const (
	kernelTime = 2 + iota
	transferTime
	overheadTime
)

// A phase is one part of a GPU call.
type phase struct {
	name, meaning string
	kind          int
	took          time.Duration
}

func phases(t signal.Timing) []phase {
	return []phase{
		{"encode", "describe the work", overheadTime, t.Encode},
		{"upload", "copy the data over", transferTime, t.Upload},
		{"kernel", "start it, and compute", kernelTime, t.Kernel},
		{"download", "copy the result back", transferTime, t.Download},
		{"wait", "hear that it is done", overheadTime, max(t.Total-t.Encode-t.Upload-t.Kernel-t.Download, 0)},
	}
}

func anatomyStep(s *scene, m machine) step {
	lengths := powersOf4(64, 8)
	n := lengths[s.amount("length", len(lengths), 1)]
	cpu, ok := s.timedOp(m.cpu, signal.FFT, n)
	var gpu signal.Timing
	if ok && m.gpu != nil {
		gpu, ok = s.timedOp(m.gpu, signal.FFT, n)
	}
	st := step{
		text: "A CPU just starts. A GPU is a second computer: it needs orders and data, and its answer must be fetched. " +
			"Some of that *overhead* is the same however small the job. Before the first run, the kernel must be compiled too.",
		more: "Each figure is from the quickest of several runs. Set-up is small if the kernel has run before, or is in the cache on disk. A GPU that shares the CPU's memory has little to copy.",
		try:  "↑ for a longer FFT. " + choose(m.gpu != nil, "Which times grow, and which stay?", "How fast does the CPU's time grow?"),
	}
	if !ok {
		return st
	}
	st.draw = func(c plot.Canvas) {
		const names = 34
		th, parts := c.Theme, phases(gpu)
		pitch := choose(c.H >= 26, 2, 1)
		c = middle(c, 140, 12*pitch+1)
		c.Text(0, 0, "one FFT of "+text.Count(n)+" samples", th.Marker)
		longest := time.Duration(1)
		for _, p := range parts {
			longest += p.took
		}
		longest = max(longest, cpu.Total)
		line := func(row int, name plot.Span, meaning string, start, took time.Duration) {
			c.Spans(0, row*pitch, name)
			c.Text(11, row*pitch, meaning, th.Dim)
			track := c.Sub(names, row*pitch, c.W-names-9, 1)
			if row > 2 && m.gpu == nil {
				track.Text(0, 0, "not measured", th.Border)
				return
			}
			x := int(float64(track.W) * start.Seconds() / longest.Seconds())
			rest := track.Sub(min(x, track.W-1), 0, track.W, 1)
			end := rest.Bar(0, took.Seconds()/longest.Seconds()*float64(track.W)/float64(max(rest.W, 1)), name.Style)
			c.Text(names+track.W-rest.W+end+1, row*pitch, choose(took > 0, text.Duration(took), "none"), th.Text)
		}
		line(2, span("CPU", th.Series(0).Strong()), "all of it", 0, cpu.Total)
		line(4, span("GPU", th.Series(1).Strong()), choose(m.emulated(), "all of it (emulated)", "all of it"), 0, gpu.Total)
		var start time.Duration
		for i, p := range parts {
			line(5+i, span("  "+p.name, th.Series(p.kind)), p.meaning, start, p.took)
			start += p.took
		}
		c.Text(0, 11*pitch, "  set-up", th.Text)
		c.Text(11, 11*pitch, "compile and allocate", th.Dim)
		c.Text(names, 11*pitch, choose(m.gpu == nil, "not measured", text.Duration(gpu.Setup)+" more, paid only once"), choose(m.gpu == nil, th.Border, th.Text))
	}
	return st
}

func lengthStep(s *scene, m machine) step {
	r := contest{unit: "samples", sizes: powersOf4(64, choose(m.fast(), 9, 7))}
	r.run(m, func(b signal.Backend, n int) (signal.Timing, bool) { return s.timedOp(b, signal.FFT, n) })
	st := r.step(s, m, "Time against length: lower is faster. A GPU's curve starts flat, since starting a short FFT costs more than doing it.",
		"↑↓ along the curves. Does copying ever cost more than the kernel?")
	if m.fast() {
		st.more = "The kernel of a short FFT may fetch its own data from the CPU's memory, so its curve can dip at the length where a separate copy takes over."
	}
	return st
}

func batchStep(s *scene, m machine) step {
	r := contest{unit: "FFTs", sizes: powersOf4(1, choose(m.fast(), 8, 6))}
	r.run(m, func(b signal.Backend, batch int) (signal.Timing, bool) {
		return s.timed(b.Device().Backend+" batch", batch, func(ctx context.Context, sizes []int) ([]signal.Point, error) {
			return signal.SweepBatch(ctx, b, signal.AttemptSize, sizes)
		})
	})
	return r.step(s, m, "A *batch* of 1,024-point FFTs pays the overhead once for all, and only the sum of their spectra comes back.",
		"↑↓ to compare 1 FFT with 16. Does it take 16 times as long?")
}
