package learn

import (
	"context"
	"fmt"
	"slices"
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

// A phase is one part of a GPU call.
type phase struct {
	name, meaning string
	took          time.Duration
}

func phases(t signal.Timing) []phase {
	return []phase{
		{"encode", "describe the work", t.Encode},
		{"upload", "copy the data over", t.Upload},
		{"kernel", "do the arithmetic", t.Kernel},
		{"download", "copy the result back", t.Download},
		{"wait", "hear that it is done", max(t.Total-t.Encode-t.Upload-t.Kernel-t.Download, 0)},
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
		text: "A CPU just starts. A GPU is a second computer: the work must be described, the data sent, and the answer fetched. " +
			"Those costs hardly shrink with the job, and before the first run its kernel must be compiled too.",
		try: "↑ for a longer FFT. Which times grow, and which stay?",
	}
	if !ok {
		return st
	}
	st.draw = func(c plot.Canvas) {
		const names = 33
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
		line(2, span("CPU", th.Title), "all of it", 0, cpu.Total)
		line(4, span("GPU", th.Title), choose(m.emulated(), "all of it (emulated)", "all of it"), 0, gpu.Total)
		var start time.Duration
		for i, p := range parts {
			line(5+i, span("  "+p.name, th.Series(i)), p.meaning, start, p.took)
			start += p.took
		}
		c.Text(0, 11*pitch, "  set-up", th.Text)
		c.Text(11, 11*pitch, "compile and allocate", th.Dim)
		c.Text(names, 11*pitch, choose(m.gpu == nil, "not measured", text.Duration(gpu.Setup)+" more, paid only once"), choose(m.gpu == nil, th.Border, th.Text))
	}
	return st
}

// A contest is one job, timed over a range of sizes on each backend.
type contest struct {
	unit     string // of the sizes
	sizes    []int
	cpu, gpu []signal.Point
}

// run fills in the sizes that have been measured so far. A backend drops out once
// a size has taken it a tenth of a second.
func (r *contest) run(m machine, timed func(b signal.Backend, size int) (signal.Timing, bool)) {
	for i, size := range r.sizes {
		for _, b := range m.all() {
			points := choose(b == m.cpu, &r.cpu, &r.gpu)
			if len(*points) < i || i > 0 && (*points)[i-1].Timing.Total > 100*time.Millisecond {
				continue
			}
			if t, ok := timed(b, size); ok {
				*points = append(*points, signal.Point{Size: size, Timing: t})
			}
		}
	}
}

// step adds the verdict and the picture to a page's words.
func (r *contest) step(s *scene, m machine, words, try string) step {
	at := s.amount("size", len(r.sizes), len(r.sizes)/2)
	switch crossover := signal.Crossover(r.cpu, r.gpu); {
	case s.wanted != nil:
		words += " Measuring…"
	case m.gpu == nil:
		words += " With a GPU, its curve and the *crossover* would be here."
	case crossover == 0:
		words += fmt.Sprintf(" Here there is no *crossover*: the %s never pulls ahead.", m.gpuName())
	default:
		words += fmt.Sprintf(" Here the *crossover* is at %s %s: from there the %s wins.", text.Count(crossover), r.unit, m.gpuName())
	}
	lines := s.show.Lines
	return step{text: words, try: try, draw: func(c plot.Canvas) {
		chart, below := c.SplitTop(c.H - 3 - min(c.H/roomyHeight, 1))
		r.drawChart(chart, m, at, lines)
		r.drawBars(below.Sub(0, below.H-3, below.W, 3), m, at)
	}}
}

// A curve is a named line on a chart with logarithmic axes.
type curve struct {
	name   string
	x, y   []float64
	colour int
	faint  bool
}

// drawCurves draws curves under their legend, with a cursor at one size.
func drawCurves(c plot.Canvas, x, y plot.Axis, cursor int, lines bool, curves ...curve) {
	x.Whole, x.Label = true, func(v float64) string { return text.SI(v, 3, "") }
	chart := plot.Chart{X: x, Y: y, Lines: lines}
	var legend []plot.Span
	for _, cu := range curves {
		if len(cu.y) > 0 {
			chart.Series = append(chart.Series, plot.Series{X: cu.x, Y: cu.y, Color: cu.colour, Faint: cu.faint})
			legend = append(legend, span(string(curveMark(cu.colour))+" "+cu.name+"  ", c.Theme.Fade(cu.colour, choose(cu.faint, 0.7, 1))))
		}
	}
	f := chart.Draw(titled(c, legend...))
	f.Rule(float64(cursor), "", c.Theme.Marker)
	for _, cu := range curves {
		for i, v := range cu.y {
			f.Set(f.Column(cu.x[i]), f.Row(v), curveMark(cu.colour), c.Theme.Fade(cu.colour, choose(cu.faint, 0.7, 1)))
		}
	}
}

// curveMark tells curves apart where there is no colour.
func curveMark(colour int) rune { return []rune("●◆▲■○✗")[colour] }

func (r *contest) drawChart(c plot.Canvas, m machine, at int, lines bool) {
	line := func(name string, colour int, points []signal.Point, part func(signal.Timing) time.Duration) curve {
		return curve{name: name, colour: colour,
			x: each(points, func(p signal.Point) float64 { return float64(p.Size) }),
			y: each(points, func(p signal.Point) float64 { return max(part(p.Timing).Seconds(), 1e-8) })}
	}
	total := func(t signal.Timing) time.Duration { return t.Total }
	curves := []curve{
		line("CPU", 0, r.cpu, total), line(m.gpuName(), 1, r.gpu, total),
		line("its kernel alone", 2, r.gpu, func(t signal.Timing) time.Duration { return t.Kernel }),
	}
	curves[2].faint = true
	low, high := 1e-6, 1e-3
	for _, cu := range curves {
		for _, v := range cu.y {
			low, high = min(low, v), max(high, v)
		}
	}
	drawCurves(c, plot.Log(float64(r.sizes[0]), float64(slices.Max(r.sizes)), r.unit), plot.Log(low/1.5, high*1.5, "s"), r.sizes[at], lines, curves...)
}

// drawBars compares the backends at one size.
func (r *contest) drawBars(c plot.Canvas, m machine, at int) {
	var timings []signal.Timing
	for _, points := range [][]signal.Point{r.cpu, r.gpu} {
		if at >= len(points) {
			break
		}
		timings = append(timings, points[at].Timing)
	}
	drawRace(c, m, text.Count(r.sizes[at])+" "+r.unit, timings)
}

// drawRace draws the CPU's time and then the GPU's, split into phases, on three rows.
func drawRace(c plot.Canvas, m machine, job string, timings []signal.Timing) {
	const names = 22
	th, longest := c.Theme, 0.0
	c.Text(0, 0, job, th.Marker)
	for _, t := range timings {
		longest = max(longest, t.Total.Seconds())
	}
	track := c.Sub(names, 0, c.W-names, c.H)
	for i, t := range timings {
		c.Text(0, 1+i, choose(i == 0, "CPU", m.gpuName()), th.Title)
		c.Sub(0, 1+i, names-1, 1).Right(0, span(text.Duration(t.Total), th.Text))
		if i == 0 {
			track.Sub(0, 1, max(int(float64(track.W)*t.Total.Seconds()/longest), 1), 1).Fill('■', th.Text)
			continue
		}
		x, sum, parts := 0, 0.0, phases(t)
		for part, p := range parts {
			x = track.Spans(x, 0, c.Swatch(part), span(" "+p.name+"  ", th.Dim))
			sum += p.took.Seconds()
		}
		// Phases can overlap, so they are scaled to fill the total.
		track.Stack(2, longest*sum/t.Total.Seconds(), each(parts, func(p phase) float64 { return p.took.Seconds() })...)
	}
}

func lengthStep(s *scene, m machine) step {
	r := contest{unit: "samples", sizes: powersOf4(64, choose(m.emulated(), 7, 9))}
	r.run(m, func(b signal.Backend, n int) (signal.Timing, bool) { return s.timedOp(b, signal.FFT, n) })
	return r.step(s, m, "Lower is faster, and both axes multiply at each tick. A GPU's time starts flat, since small jobs are all overhead.",
		"↑↓ along the curves. When does copying cost more than the kernel?")
}

func batchStep(s *scene, m machine) step {
	r := contest{unit: "FFTs", sizes: powersOf4(1, choose(m.emulated(), 6, 8))}
	r.run(m, func(b signal.Backend, batch int) (signal.Timing, bool) {
		return s.timed(b.Device().Backend+" batch", batch, func(ctx context.Context, sizes []int) ([]signal.Point, error) {
			return signal.SweepBatch(ctx, b, signal.AttemptSize, sizes)
		})
	})
	return r.step(s, m, "A *batch* of 1,024-point FFTs pays the overhead once for all, and only their summed power comes back.",
		"↑↓ to compare 1 FFT with 16. Does it take 16 times as long?")
}
