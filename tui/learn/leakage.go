package learn

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func leakagePages(choices) []page {
	return []page{
		{"A tone on a bin", onBinStep},
		{"A tone between bins", betweenStep},
		{"Windows", windowStep},
		{"What leakage hides", hiddenStep},
		{"Past Nyquist", aliasStep},
	}
}

const (
	blockLength = 64
	floorDB     = -80
)

func onCPU() origin { return origin{text: "computed on the CPU"} }

// A block is samples under a window, and the lower half of their spectrum.
type block struct {
	samples, taper []float64
	levels         []float64 // in dB from a tone of height 1
}

func newBlock(x []complex128, window signal.Window) block {
	b, sum := block{taper: window.Values(len(x))}, 0.0
	tapered := make([]complex128, len(x))
	for j, w := range b.taper {
		tapered[j], sum = complex(real(x[j])*w, 0), sum+w
	}
	b.samples = each(tapered, realPart)
	b.levels = each(directSum(tapered)[:len(x)/2+1], func(v complex128) float64 {
		return max(20*math.Log10(2*cmplx.Abs(v)/sum), floorDB)
	})
	return b
}

// drawWave draws the block followed by its repeat, as the DFT takes it to be.
func (b block) drawWave(c plot.Canvas, title string, windowed bool) {
	th, n := c.Theme, len(b.samples)
	c.Text(0, 0, title, th.Marker)
	c.Text(c.W*2/3+2, 0, "…and its repeat", th.Dim)
	_, c = c.SplitTop(1)
	dots := c.Dots()
	line := func(j int, values []float64, sign float64, style theme.Style) {
		y := func(j int) int { return int((1-sign*max(min(values[j%n], 1), -1))/2*float64(dots.H-1) + 0.5) }
		x := func(j int) int { return j * (dots.W - 1) * 2 / (3 * n) }
		dots.Line(x(j), y(j), x(j+1), y(j+1), style)
	}
	c.Sub(c.W*2/3-1, 0, 1, c.H).Fill('┊', th.Dim)
	for j := range choose(windowed, n, 0) {
		line(j, b.taper, 1, th.Fade(2, 0.7))
		line(j, b.taper, -1, th.Fade(2, 0.7))
	}
	for j := range 3 * n / 2 {
		line(j, b.samples, 1, choose(j < n, th.Series(0), th.Fade(0, 0.4)))
	}
	line(n-1, b.samples, 1, th.Marker)
}

// draw shows the block over its spectrum. Bars of the other block, if there is
// one, stand faintly behind.
func (b block) draw(c plot.Canvas, title string, behind *block, marks ...plot.Mark) {
	th := c.Theme
	top, bottom := splitApart(c, c.H*2/5)
	b.drawWave(top, title, behind != nil)
	f := barAxes(bottom, len(b.levels), plot.Linear(floorDB, 0, "dB"))
	if behind != nil {
		bars(f, behind.levels, func(int) theme.Style { return th.Grid })
		shade := choose(th.Shades, '░', '█') // for want of a faint colour
		for i := range choose(th.Shades, f.W*f.H, 0) {
			if f.Rune(i%f.W, i/f.W) != 0 {
				f.Set(i%f.W, i/f.W, shade, th.Grid)
			}
		}
		f.Right(0, span(string(shade), th.Grid), span(" with no window", th.Dim))
	}
	bars(f, b.levels, func(int) theme.Style { return th.Series(1) })
	for _, m := range marks {
		if x, y := f.Column(m.X), f.Row(m.Y); y > 1 {
			f.Text(x, y-1, "▼ "+m.Label, th.Marker)
		} else {
			f.Text(f.Column(m.X+1.5), 0, "◂ "+m.Label, th.Marker)
		}
	}
}

func cyclesTitle(cycles float64) string {
	return decimal(cycles) + choose(cycles == 1, " cycle", " cycles") + " in 64 samples"
}

// tallest marks the highest bin with its level, which the bars are too coarse to tell.
func (b block) tallest() plot.Mark {
	level := slices.Max(b.levels)
	return plot.Mark{X: float64(slices.Index(b.levels, level)), Y: level, Label: decimal(math.Round(10*level)/10) + " dB"}
}

func onBinStep(s *scene) step {
	cycles := float64(1 + s.amount("cycles", 15, 3))
	b := newBlock(tone(blockLength, cycles), signal.Rectangular)
	return step{
		text: "A DFT treats its block of samples as if it repeated for ever. This tone fits a whole number of times, so the repeat joins on smoothly, " +
			"and one bin gets everything. Bars are in *decibels*: 20 dB lower is ten times smaller.",
		try: "↑↓ to move the tone from bin to bin.", origin: onCPU(),
		draw: func(c plot.Canvas) { b.draw(c, cyclesTitle(cycles), nil, b.tallest()) },
	}
}

// slide returns a number of cycles that the dial moves in tenths.
func slide(s *scene) float64 { return 3 + float64(s.amount("cycles", 41, 15))/10 }

func betweenStep(s *scene) step {
	cycles := slide(s)
	b := newBlock(tone(blockLength, cycles), signal.Rectangular)
	return step{
		text: "Real tones rarely fit. Then the repeat joins on with a *jump*, and it takes every bin to describe a jump. " +
			"The tone spills into all of them, which is *leakage*, and its own bin reads too low.",
		try: "↑↓ to slide the tone between bins. Where is leakage worst?", origin: onCPU(),
		draw: func(c plot.Canvas) { b.draw(c, cyclesTitle(cycles), nil, b.tallest()) },
	}
}

// chosenWindow offers the key that changes the window, and returns it.
func (s *scene) chosenWindow() signal.Window {
	windows := signal.Windows()
	s.offer("w", "window", "the next window", func() { s.window = (s.window + 1) % len(windows) })
	return windows[s.window]
}

func windowStep(s *scene) step {
	window, cycles := s.chosenWindow(), 0.0
	if !s.own || s.show.Source == nil { // the user's signal has no tone to slide
		cycles = slide(s)
	} else {
		s.dial.count = 0
	}
	x, name, ok := s.input(tone(blockLength, cycles), "a tone")
	if !ok {
		return step{}
	}
	b, bare := newBlock(x, window), newBlock(x, signal.Rectangular)
	title := choose(s.mine, choose(isComplex(x), "real part", "your signal"), cyclesTitle(cycles)) + ", " + string(window) + " window"
	return step{
		text: "A *window*, the outline, fades the block in and out, so there is no jump and the far bins stay clean. " +
			"The price is a wider peak. Each window strikes its own bargain; Hann is the usual choice.",
		more: "Each sample is multiplied by the window. Levels are corrected for what the window takes away, so a tone on a bin still reads 0 dB.",
		try:  "*w* for other windows. Which is cleanest, and which is narrowest?", origin: origin{text: name + ", on the CPU"},
		draw: func(c plot.Canvas) { b.draw(c, title, &bare) },
	}
}

func hiddenStep(s *scene) step {
	const quietBin, quietDB = 20, -45
	cycles, window := slide(s), s.chosenWindow()
	x := tone(blockLength, cycles)
	for j, v := range tone(blockLength, quietBin) {
		x[j] += v * complex(math.Pow(10, quietDB/20.0), 0)
	}
	b, bare := newBlock(x, window), newBlock(x, signal.Rectangular)
	return step{
		text: "This signal also holds a second tone, 180 times quieter, at bin 20. Without a window it drowns in the loud tone's leakage. " +
			"With one it stands clear. That is why spectrum uses a window unless you ask it not to.",
		try: "*w* until the window is rectangular, which means none. Is the tone visible?", origin: onCPU(),
		draw: func(c plot.Canvas) {
			b.draw(c, "two tones, "+string(window)+" window", &bare, plot.Mark{X: quietBin, Y: b.levels[quietBin], Label: "quiet tone"})
		},
	}
}

func aliasStep(s *scene) step {
	const n = 16
	cycles := 1 + s.amount("cycles", 20, 12)
	x := tone(n, float64(cycles))
	bins := directSum(x)[:n/2+1]
	sizes, seen := each(bins, cmplx.Abs), strongest(bins)
	return step{
		text: fmt.Sprintf("A tone needs two samples per cycle, so 16 samples hold at most 8 cycles: the *Nyquist* limit. This one has %d", cycles) +
			choose(seen == cycles, ", so the samples tell the truth. Past the limit, they would not.",
				fmt.Sprintf(", and its samples are exactly those of a tone with %d. That is an *alias*, and nothing done afterwards can tell the two apart.", seen)),
		more: "That is why a recorder filters out fast tones *before* it samples. At 48,000 samples a second the limit is 24 kHz, and an unfiltered 30 kHz tone would be heard at 18 kHz.",
		try:  "↑↓ to slide the tone across the limit, and watch its bin bounce back.", origin: onCPU(),
		draw: func(c plot.Canvas) {
			th := c.Theme
			top, bottom := splitApart(c, c.H*3/5)
			legend := []plot.Span{span("the tone: "+plural(cycles, "cycle", "cycles")+"   ", th.Fade(0, 0.8)), span("● its samples", th.Marker)}
			if seen != cycles {
				legend = append(legend, span("   what they look like: "+plural(seen, "cycle", "cycles"), th.Series(1)))
			}
			top = titled(top, legend...)
			dots := top.Dots()
			y := func(cycles, x int) int {
				return 1 + int((1-math.Cos(2*math.Pi*float64(cycles*x)/float64(max(dots.W, 1))))/2*float64(dots.H-3)+0.5)
			}
			for i, wave := range []int{cycles, seen}[:choose(seen == cycles, 1, 2)] {
				for x := range dots.W - 1 {
					dots.Line(x, y(wave, x), x+1, y(wave, x+1), choose(i == 0, th.Fade(0, choose(seen == cycles, 1, 0.45)), th.Series(1)))
				}
			}
			for j, v := range x {
				top.Set(j*top.W/n, (1+int((1-real(v))/2*float64(dots.H-3)+0.5))/4, '●', th.Marker)
			}
			f := barAxes(bottom, 22, plot.Linear(0, max(sizes[seen], 1), ""))
			f.Rule(n/2, "", th.Bad)
			f.Text(f.Column(n/2)+2, 0, "Nyquist", th.Bad)
			if seen != cycles {
				f.Text(f.Column(float64(cycles))-choose(cycles > 15, 10, 0), f.H-1, choose(cycles > 15, "true tone ▼", "▼ true tone"), th.Series(0))
			}
			bars(f, append(sizes, make([]float64, 13)...), func(int) theme.Style { return th.Series(1) })
		},
	}
}
