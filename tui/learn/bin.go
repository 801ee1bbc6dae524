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
	shown  int          // the sample whose arrow is drawn, or -1
}

func withWinding(build func(*scene, *winding) step) func(*scene) step {
	return func(s *scene) step {
		x, name, ok := s.input(tone(ownLength, 16), "the demo signal, cos(2πj/8)")
		if !ok {
			return step{}
		}
		spectrum := directSum(x)
		// Bin 0 is only the signal's average, which has no repeat to show.
		st := build(s, &winding{x: x, sizes: each(spectrum, cmplx.Abs), peak: 1 + strongest(spectrum[1:]), lines: s.show.Lines})
		st.origin.text = name + ", on the CPU"
		return st
	}
}

// wind turns the first count samples for bin k.
func (w *winding) wind(k, count int) {
	w.k, w.arrows, w.sums, w.shown = k, nil, []complex128{0}, choose(count < len(w.x), count-1, -1)
	for j, v := range w.x[:count] {
		w.arrows = append(w.arrows, v*twin.Root(j*k, len(w.x)))
		w.sums = append(w.sums, w.sums[j]+w.arrows[j])
	}
}

func samplesStep(s *scene, w *winding) step {
	j := s.amount("sample", len(w.x), 0)
	return step{
		text: fmt.Sprintf("A signal is a list of numbers, called *samples*. These %d rise and fall %s. "+
			"A Fourier transform finds such repeats by asking one question per *bin*. Bin k asks: how much of this signal repeats k times?",
			len(w.x), choose(s.mine, "about ", "")+times(min(w.peak, len(w.x)-w.peak))),
		more: "A microphone takes 48,000 samples a second. If these had come from one, bin k would stand for k × 48,000 / 128 repeats a second: k × 375 hertz.",
		try:  "↑ to walk along the samples. How many go by before they repeat?",
		draw: func(c plot.Canvas) {
			values := each(w.x, realPart)
			list, c := middle(c, c.W, 28).SplitTop(3)
			w.drawList(list, j)
			f := plot.Chart{X: whole(len(w.x), "sample"), Y: plot.Linear(-1, 1, ""), Lines: w.lines, Series: []plot.Series{{Y: values}}}.Draw(c)
			f.Rule(float64(j), "", c.Theme.Marker)
			f.Set(f.Column(float64(j)), f.Row(values[j]), '●', c.Theme.Marker)
		},
	}
}

func windStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), choose(w.peak > 1, w.peak/2, 2)), s.revealed(len(w.x)))
	w.shown = choose(w.shown < 0, 1, w.shown)
	return step{
		text: "Bin k winds the signal k times round a point, clockwise. Each sample becomes an *arrow*. " +
			"It points to how far round we have come, and is as long as the sample. A negative sample points the opposite way.",
		more: "As a formula, the arrow of sample j is *x[j]·exp(−2πi·jk/n)*, where n is the number of samples. The exponential is only a way to write a turn of jk/n of a circle.",
		try:  fmt.Sprintf("*space* to watch it wind. Then ↑↓ to bin %d: is the shape still balanced?", w.peak),
		draw: func(c plot.Canvas) {
			top, rest := splitApart(c, c.H/4)
			w.drawWave(top)
			w.drawWound(rest)
			side, _ := rest.SplitLeft((rest.W - 2*rest.H - 4) / 2)
			side.Sub(0, 0, 30, side.H).Paragraph(1, plural(w.k, "turn", "turns")+" in all. Above, the colour changes at each turn.", c.Theme.Dim)
		},
	}
}

// outOfStep returns the nearest bin to the peak whose arrows largely cancel.
// Bin 0 does not wind at all, so it will not do.
func (w *winding) outOfStep() int {
	n := len(w.x)
	for away := 1; away < n; away++ {
		for _, k := range []int{w.peak - away, w.peak + away} {
			if k > 0 && k < n && w.sizes[k] < w.sizes[w.peak]/10 {
				return k
			}
		}
	}
	return w.peak + 1
}

func addStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.outOfStep()), s.revealed(len(w.x)))
	return step{
		text: "Now lay the arrows end to end. The bin's value is where this *running sum* ends up. " +
			"If the winding is out of step with the signal, the arrows point every way, and the path curls back towards its start.",
		try:  "*space* to watch the path grow, and ↑↓ for other bins. Do all curl back?",
		draw: w.drawSum,
	}
}

func agreeStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.peak), s.revealed(len(w.x)))
	return step{
		text: fmt.Sprintf("At bin %d the winding keeps step with the signal: %s on the same side. "+
			"The arrows pull together, and the path ends %s away. That distance is the bin's *magnitude*, and its direction is the *phase*.",
			w.peak, choose(s.mine, "most crests land", "every crest lands"), decimal(w.sizes[w.peak])),
		more: "A cosine of height 1 gives n/2 here, which is 64 for 128 samples. The other half is in the mirror bin, two steps on. Delay the signal, and the path points another way but keeps its length.",
		try:  "↑ or ↓. How far can you go from this bin before the sum collapses?",
		draw: w.drawSum,
	}
}

func spectrumStep(s *scene, w *winding) step {
	w.wind(s.amount("bin", len(w.x), w.peak), len(w.x))
	return step{
		text: "Ask every bin, and draw the magnitudes side by side: that is the *spectrum*. " +
			"Working it out this way is the *DFT*, the discrete Fourier transform: for each of the 128 bins, turn all 128 samples and add them up.",
		more: "In full: *X[k] = Σ x[j]·exp(−2πi·jk/n)*. Nothing is lost on the way, since the n bins can be turned back into the n samples.",
		try:  "*space* to sweep through all 128 bins.",
		draw: w.drawSpectrum,
	}
}

func mirrorStep(s *scene, w *winding) step {
	n := len(w.x)
	w.wind(s.amount("bin", n, n-w.peak), s.revealed(n))
	ending := "So the right half of the spectrum mirrors the left."
	try := fmt.Sprintf("↓ once. Bin %d curls like bin %d, but upside down.", n-w.peak-1, w.peak+1)
	if isComplex(w.x) {
		ending = "A real signal gives both the same magnitude; yours is complex (IQ), so they can differ."
		try = fmt.Sprintf("↑↓ to compare this bin with bin %d.", w.peak)
	}
	return step{
		text: fmt.Sprintf("Why look at bin %d too? Winding %s in %d samples lands on the same spots as winding %s *backwards*, "+
			"like a wheel in a film. %s", n-w.peak, times(n-w.peak), n, times(w.peak), ending),
		try:  try,
		draw: w.drawSpectrum,
	}
}

// drawList writes the samples around one, under their numbers.
func (w *winding) drawList(c plot.Canvas, chosen int) {
	width := 2 + slices.Max(each(w.x, func(v complex128) int { return len(number(v)) }))
	shown := min(c.W/width, len(w.x))
	for i := range shown {
		j, cell := window(len(w.x), shown, chosen)+i, middle(c, shown*width, c.H).Sub(i*width, 0, width, 2)
		cell.Centre(0, span(fmt.Sprint("x", j), c.Theme.Dim))
		cell.Centre(1, span(number(w.x[j]), choose(j == chosen, c.Theme.Marker.Strong(), c.Theme.Text)))
		if j == chosen {
			cell.Highlight()
		}
	}
}

// drawWave draws the signal, in a colour that changes with each turn of the winding.
func (w *winding) drawWave(c plot.Canvas) {
	n, dots := len(w.x), c.Dots()
	at := func(j int) (int, int) {
		return j * (dots.W - 1) / (n - 1), int((1-real(w.x[j]))/2*float64(dots.H-1) + 0.5)
	}
	for turn := range choose(4*w.k <= c.W, w.k, 0) {
		c.Sub(turn*n*(dots.W-1)/(w.k*(n-1))/2, 0, 1, c.H).Fill('┊', c.Theme.Border)
	}
	for j := 1; j < n; j++ {
		x0, y0 := at(j - 1)
		x1, y1 := at(j)
		dots.Line(x0, y0, x1, y1, choose(j < len(w.arrows), w.turnStyle(c.Theme, j), c.Theme.Border))
	}
	if w.shown >= 0 {
		x, y := at(w.shown)
		c.Set(x/2, y/4, '●', c.Theme.Marker)
	}
}

func (w *winding) turnStyle(th *theme.Theme, j int) theme.Style {
	return th.Series(choose((j-1)*w.k/len(w.x)%2 == 0, 0, 2))
}

func (w *winding) drawWound(c plot.Canvas) {
	th := c.Theme
	p := unitPlane(titled(c, span(fmt.Sprint("bin ", w.k), th.Title), span(": arrow tips", th.Dim)), 1)
	p.circle(1, th.Border)
	// Joined up, tips that lie far apart would fill the circle, unless they repeat.
	if n := len(w.x); 8*min(w.k, n-w.k) < int(p.scale)*2 || w.k%(n/16) == 0 {
		p.path(w.arrows, th.Series(0))
	}
	for _, tip := range w.arrows {
		p.line(tip, tip, th.Series(0))
	}
	if w.shown >= 0 {
		tip := w.arrows[w.shown]
		p.arrow(0, tip, th.Marker)
		p.label(tip+cmplx.Rect(5/p.scale, cmplx.Phase(tip)), fmt.Sprint("x", w.shown), th.Marker)
	}
	p.label(0, "+", th.Title)
}

func (w *winding) drawRunningSum(c plot.Canvas) {
	th, end := c.Theme, w.sums[len(w.sums)-1]
	c = titled(c, span("the arrows end to end: ", th.Dim), span("magnitude "+decimal(cmplx.Abs(end)), th.Marker))
	// The largest bin sets the scale, so that bins can be compared.
	full := *w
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
	top, rest := splitApart(c, c.H/5)
	w.drawWave(top)
	w.drawBoth(rest)
}

func (w *winding) drawSpectrum(c plot.Canvas) {
	th := c.Theme
	top, rest := splitApart(c, max(c.H*2/5, 7))
	f := barAxes(top, len(w.x), plot.Linear(0, 1.1*max(slices.Max(w.sizes), 1), ""))
	f.Rule(float64(w.k), "", th.Marker)
	bars(f, w.sizes, func(k int) theme.Style { return choose(k == w.k, th.Marker, th.Series(4)) })
	label := fmt.Sprintf("bin %d: %s", w.k, decimal(w.sizes[w.k]))
	x := f.Column(float64(w.k))
	f.Text(choose(2*x < f.W, x+2, x-1-len(label)), 0, label, th.Marker)
	w.drawBoth(rest)
}
