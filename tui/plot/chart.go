package plot

import (
	"math"
	"strings"

	"github.com/guptarohit/asciigraph"

	"github.com/spectrum/spectrum/tui/theme"
)

// A Chart is series on a pair of axes.
type Chart struct {
	X, Y   Axis
	Series []Series // later ones are drawn over earlier ones
	Marks  []Mark   // the main ones first

	// Lines draws with box characters, for fonts that lack braille.
	Lines bool
}

// Draw fills c with the chart.
func (ch Chart) Draw(c Canvas) Frame {
	f := c.Axes(ch.X, ch.Y)
	if f.W == 0 || f.H == 0 {
		return f
	}
	for _, s := range ch.Series {
		r := reducer{s, f.X, f.Y}
		if ch.Lines {
			f.drawLines(s, r.spans(f.W))
		} else {
			f.drawDots(s, r.spans(2*f.W))
		}
	}
	f.Mark(ch.Marks...)
	f.graticule()
	return f
}

func (s Series) style(th *theme.Theme) theme.Style {
	if s.Faint {
		return th.Fade(s.Color, 0.5)
	}
	return th.Series(s.Color)
}

// level returns which of n steps, counted up from 0, a height falls on. What is
// off the axis stays at its end, as on an oscilloscope.
func level(height float64, n int) int {
	return int(math.Round(max(min(height, 1), 0)*float64(n-1) + tieBreak))
}

func (f Frame) drawDots(s Series, spans []span) {
	dots, style := f.Dots(), s.style(f.Theme)
	switch {
	case s.Shape == Area:
		dots.fillUnder(spans, s.Color)
	case s.Shape == Line && !s.Faint && s.points(f) > 8*float64(f.W):
		// A signal too dense to follow is a dim band with bright edges.
		for x, sp := range spans {
			dots.span(x, sp, f.Theme.Fade(s.Color, 0.45))
		}
		for x, sp := range spans {
			if !sp.empty() {
				dots.Set(x, dots.row(sp.high), style)
				dots.Set(x, dots.row(sp.low), style)
			}
		}
		return
	}
	for x, sp := range spans {
		if (s.Shape == Crest || s.Shape == Area) && !sp.empty() {
			// A crest drops to just above its lower neighbour, so a peak stays thin.
			for _, other := range spans[max(x-1, 0):min(x+2, len(spans))] {
				if !other.empty() {
					sp.low = min(sp.low, max(other.high, 0)+1/float64(dots.H-1))
				}
			}
		}
		dots.span(x, sp, style)
	}
}

// row returns the row of dots at a height from 0 to 1.
func (d Dots) row(height float64) int { return d.H - 1 - level(height, d.H) }

func (d Dots) span(x int, sp span, style theme.Style) {
	if !sp.empty() {
		d.Column(x, d.row(sp.high), d.row(sp.low), style)
	}
}

// fillUnder lights the dots below the spans, more faintly towards the bottom.
func (d Dots) fillUnder(spans []span, colour int) {
	fills := make([]theme.Style, d.cells.H)
	for y := range fills {
		fills[y] = d.cells.Theme.Fade(colour, 0.6-0.5*float64(y)/float64(len(fills)))
	}
	for x, sp := range spans {
		for top := d.row(sp.high); !sp.empty() && top < d.H; top += 4 - top%4 {
			d.Column(x, top, top|3, fills[top/4])
		}
	}
}

func (f Frame) drawLines(s Series, spans []span) {
	style := s.style(f.Theme)
	// The library draws the step from each value to the next, so it takes one
	// value more than there are columns.
	highs := make([]float64, f.W+1)
	for x, sp := range spans {
		highs[x+1] = math.NaN()
		if sp.empty() {
			continue
		}
		high, low := level(sp.high, f.H), level(sp.low, f.H)
		if s.Shape == Stems || s.Shape == Points || s.Shape == Line && (s.Low != nil || s.points(f) > 2*float64(f.W)) {
			f.stroke(x, low, high, s.Shape, style)
		} else {
			highs[x+1] = float64(high)
		}
	}
	highs[0] = highs[1]
	graph := asciigraph.Plot(highs,
		asciigraph.Height(max(f.H-1, 1)), asciigraph.LowerBound(0), asciigraph.UpperBound(float64(max(f.H-1, 1))),
		asciigraph.YAxisValueFormatter(func(float64) string { return "" }))
	for y, line := range strings.Split(graph, "\n") {
		// Each line starts with the library's own axis, which is one character.
		for x, r := range []rune(strings.TrimLeft(line, " "))[1:] {
			if r != ' ' {
				f.Set(x, y-max(2-f.H, 0), r, style)
			}
		}
	}
}

// points returns about how many of the series' points lie across the frame.
func (s Series) points(f Frame) float64 {
	n := len(s.Y)
	if n < 2 {
		return float64(n)
	}
	return float64(n) / (f.X.Position(s.x(n-1)) - f.X.Position(s.x(0)))
}

// stroke fills column x between two levels.
func (f Frame) stroke(x, low, high int, shape Shape, style theme.Style) {
	char := '│'
	switch {
	case low == high && shape == Line:
		char = '─'
	case low == high:
		char = '•'
	}
	f.Sub(x, f.H-1-high, 1, high-low+1).Fill(char, style)
}
