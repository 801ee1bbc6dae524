package learn

import (
	"fmt"
	"math/cmplx"
	"slices"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func binPages(choices) []page {
	return []page{
		{"A signal", withWinding(samplesStep)},
		{"Wind it round a point", withWinding(windStep)},
		{"Add the arrows", withWinding(addStep)},
		{"When the arrows agree", withWinding(agreeStep)},
		{"Every bin: the spectrum", withWinding(spectrumStep)},
		{"The mirror bin", withWinding(mirrorStep)},
	}
}

// A winding is a signal wound round a point for one bin.
type winding struct {
	x      []complex128
	sizes  []float64 // of every bin
	peak   int       // the largest of them
	lines  bool
	k      int
	arrows []complex128
	sums   []complex128 // from 0, then after each arrow
}

func withWinding(build func(*scene, *winding) step) func(*scene) step {
	return func(s *scene) step {
		x, name, ok := s.input(tone(ownLength, 16), "the demo signal, cos(2πn/8)")
		if !ok {
			return step{}
		}
		spectrum := directSum(x)
		// Bin 0 is only the signal's average, which has no repeat to show.
		st := build(s, &winding{x: x, sizes: each(spectrum, cmplx.Abs), peak: 1 + strongest(spectrum[1:]), lines: s.show.Lines})
		st.origin.text = name + ", summed on the CPU"
		return st
	}
}

// wind turns the first count samples for bin k.
func (w *winding) wind(k, count int) {
	w.k, w.sums = k, []complex128{0}
	for j, v := range w.x[:count] {
		w.arrows = append(w.arrows, v*twin.Root(j*k, len(w.x)))
		w.sums = append(w.sums, w.sums[j]+w.arrows[j])
	}
}

func samplesStep(s *scene, w *winding) step {
	j := s.amount("sample", len(w.x), 0)
	return step{
		text: fmt.Sprintf("A signal is a list of numbers, called *samples*. These %d rise and fall about %d times. "+
			"A Fourier transform finds such repeats by asking one question per *bin*. Bin k asks: how much of this signal repeats k times?",
			len(w.x), min(w.peak, len(w.x)-w.peak)),
		try: "↑ to walk along the samples. How many go by before they repeat?",
		draw: func(c plot.Canvas) {
			values := each(w.x, realPart)
			c = titled(middle(c, c.W, 24), span(fmt.Sprintf("sample %d is %s", j, number(w.x[j])), c.Theme.Marker))
			f := plot.Chart{X: whole(len(w.x), "sample"), Y: plot.Linear(-1, 1, ""), Lines: w.lines, Series: []plot.Series{{Y: values}}}.Draw(c)
			f.Rule(float64(j), "", c.Theme.Marker)
			f.Set(f.Column(float64(j)), f.Row(values[j]), '●', c.Theme.Marker)
		},
	}
}

func windStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), max(w.peak/2, 1)), s.revealed(len(w.x)))
	return step{
		text: "To ask, bin k winds the signal k times round a point, clockwise. Each sample becomes an *arrow*. " +
			"Its direction is how far round we have come, and its length is the sample: backwards, if that is negative.",
		try: fmt.Sprintf("space to watch it wind. Then ↑ to bin %d: is the shape still balanced?", w.peak),
		draw: func(c plot.Canvas) {
			top, rest := c.SplitTop(c.H / 4)
			w.drawWave(top)
			w.drawWound(rest)
		},
	}
}

func addStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.peak-1), s.revealed(len(w.x)))
	return step{
		text: "Now lay the arrows end to end. The bin's value is where this *running sum* ends up. " +
			"If the winding is out of step with the signal, the arrows point every way, and the path curls back towards its start.",
		try:  "space to watch the path grow, and ↓ to go further out of step.",
		draw: w.drawSum,
	}
}

func agreeStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.peak), s.revealed(len(w.x)))
	return step{
		text: fmt.Sprintf("At bin %d the winding keeps step with the signal: every crest lands on the same side. "+
			"The arrows pull together, and the path ends %s away. That distance is the bin's *magnitude*, and its direction is the *phase*.",
			w.peak, decimal(w.sizes[w.peak])),
		try:  "↑ or ↓. How far can you go from this bin before the sum collapses?",
		draw: w.drawSum,
	}
}

func spectrumStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.peak), len(w.x))
	return step{
		text: "Ask every bin, and draw the magnitudes side by side: that is the *spectrum*. " +
			"Working it out this way is the *DFT*, the discrete Fourier transform: X[k] is the sum of each sample x[j], turned by j·k/128 of a circle.",
		try:  "space to sweep through all 128 bins.",
		draw: w.drawSpectrum,
	}
}

func mirrorStep(s *scene, w *winding) step {
	n := len(w.x)
	w.wind(s.amount("bin", n, n-w.peak), s.revealed(n))
	ending := "So the top half of the spectrum mirrors the bottom half."
	if slices.ContainsFunc(w.x, func(v complex128) bool { return imag(v) != 0 }) {
		ending = "Only a complex signal, like yours, tells the two apart."
	}
	return step{
		text: fmt.Sprintf("Why look at bin %d too? Winding %d times in %d samples lands on the same spots as winding %d times *backwards*, "+
			"as a wheel seems to in a film. %s", n-w.peak, n-w.peak, n, w.peak, ending),
		try:  fmt.Sprintf("↑ once. Bin %d curls like bin %d, but upside down.", (n-w.peak+1)%n, w.peak-1),
		draw: w.drawSpectrum,
	}
}

// drawWave draws the signal, in a colour that changes with each turn of the winding.
func (w *winding) drawWave(c plot.Canvas) {
	n, dots := len(w.x), c.Dots()
	at := func(j int) (int, int) {
		return j * (dots.W - 1) / (n - 1), int((1-real(w.x[j]))/2*float64(dots.H-1) + 0.5)
	}
	for j := 1; j < n; j++ {
		x0, y0 := at(j - 1)
		x1, y1 := at(j)
		dots.Line(x0, y0, x1, y1, choose(j < len(w.arrows), w.turnStyle(c.Theme, j), c.Theme.Border))
	}
}

func (w *winding) turnStyle(th *theme.Theme, j int) theme.Style {
	return th.Series(choose((j-1)*w.k/len(w.x)%2 == 0, 0, 2))
}

func (w *winding) drawWound(c plot.Canvas) {
	th := c.Theme
	p := unitPlane(titled(c, span(fmt.Sprint("bin ", w.k), th.Title), span(": wound "+plural(w.k, "time", "times"), th.Dim)), 1)
	p.circle(1, th.Border)
	p.path(w.arrows, th.Series(0))
	if last := len(w.arrows) - 1; last < len(w.x)-1 {
		p.arrow(0, w.arrows[last], th.Marker)
	}
	p.label(0, "+", th.Title)
}

func (w *winding) drawRunningSum(c plot.Canvas) {
	th, end := c.Theme, w.sums[len(w.sums)-1]
	c = titled(c, span("the arrows end to end: ", th.Dim), span("magnitude "+decimal(cmplx.Abs(end)), th.Marker))
	// The largest bin sets the scale, so that bins can be compared.
	full := *w
	full.arrows = nil
	full.wind(w.k, len(w.x))
	p := newPlane(c.Inset(3, 0), append(full.sums, complex(max(w.sizes[w.peak], 1), 0))...)
	p.axes()
	p.path(w.sums, th.Series(1))
	if cmplx.Abs(end)*p.scale > 12 {
		p.label(0, "○", th.Title)
	}
	p.label(end, "●", th.Marker)
}

func (w *winding) drawBoth(c plot.Canvas) {
	left, right := c.SplitLeft(max(min(2*c.H+2, c.W*2/5), 24))
	w.drawWound(left)
	w.drawRunningSum(right)
}

func (w *winding) drawSum(c plot.Canvas) {
	top, rest := c.SplitTop(c.H / 5)
	w.drawWave(top)
	w.drawBoth(rest)
}

func (w *winding) drawSpectrum(c plot.Canvas) {
	th := c.Theme
	top, rest := c.SplitTop(max(c.H*2/5, 7))
	f := top.Axes(whole(len(w.x), "bin"), plot.Linear(0, max(slices.Max(w.sizes), 1), "|X|"))
	f.Rule(float64(w.k), "", th.Marker)
	bars(f, w.sizes, func(k int) theme.Style { return choose(k == w.k, th.Marker, th.Series(1)) })
	label := fmt.Sprintf("bin %d: %s", w.k, decimal(w.sizes[w.k]))
	x := f.Column(float64(w.k))
	f.Text(choose(2*x < f.W, x+2, x-1-len(label)), 0, label, th.Marker)
	w.drawBoth(rest)
}
