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
		r := reducer{s, ch.X, ch.Y}
		if ch.Lines {
			f.drawLines(s, r.spans(f.W))
		} else {
			f.drawDots(s, r.spans(2*f.W))
		}
	}
	for _, m := range ch.Marks {
		f.Mark(m)
	}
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
	return int(math.Round(max(min(height, 1), 0) * float64(n-1)))
}

func (f Frame) drawDots(s Series, spans []span) {
	dots, style := f.Dots(), s.style(f.Theme)
	row := func(height float64) int { return dots.H - 1 - level(height, dots.H) }
	if s.Shape == Area {
		for y := range f.H {
			fill := f.Theme.Fade(s.Color, 0.6*(1-float64(y)/float64(f.H)))
			for x, sp := range spans {
				if top := row(sp.high); !sp.empty() && top < 4*y+4 {
					dots.Column(x, max(top, 4*y), 4*y+3, fill)
				}
			}
		}
	}
	for x, sp := range spans {
		if sp.empty() {
			continue
		}
		top, bottom := row(sp.high), row(sp.low)
		if s.Shape == Crest || s.Shape == Area {
			// A crest drops to just above its lower neighbour, so a peak stays thin.
			for _, other := range spans[max(x-1, 0):min(x+2, len(spans))] {
				if !other.empty() {
					bottom = max(bottom, row(other.high)-1)
				}
			}
		}
		dots.Column(x, top, bottom, style)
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
		if s.Shape == Stems || s.Shape == Points || s.Shape == Line && s.dense(f) {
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

// dense reports whether the series has too many points for a line of box
// characters to follow.
func (s Series) dense(f Frame) bool {
	n := len(s.Y)
	return s.Low != nil || n > 1 && float64(n)/(f.X.Position(s.x(n-1))-f.X.Position(s.x(0))) > 2*float64(f.W)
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
