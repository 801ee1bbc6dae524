package learn

import (
	"math"

	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// barAxes draws axes for n bins, spaced by whole columns if there are enough.
func barAxes(c plot.Canvas, n int, y plot.Axis) plot.Frame {
	const gutter = 6
	x := whole(n, "bin")
	if pitch := (c.W - gutter) / n; pitch > 0 {
		c = middle(c, gutter+n*pitch, c.H)
		x.Max -= 0.5 / float64(pitch) // an axis ends on its last dot, not after it
	}
	return c.Axes(x, y)
}

// bars draws value k as a bar at k, up from the bottom of the frame.
func bars(f plot.Frame, values []float64, style func(k int) theme.Style) {
	width := max(f.W/len(values)-1, 1)
	tallest := make([]int, f.W) // where bars share a column, the tallest stays
	for k, v := range values {
		eighths := int(math.Round(min(f.Y.Position(v), 1) * float64(8*f.H)))
		for i := range width {
			x := f.Column(float64(k)) - width/2 + i
			if x < 0 || x >= f.W || eighths <= tallest[x] {
				continue
			}
			tallest[x] = eighths
			f.Sub(x, f.H-eighths/8, 1, eighths/8).Fill('█', style(k))
			if eighths%8 > 0 {
				y, look := f.H-1-eighths/8, style(k)
				if f.Rune(x, y) == '█' { // the top of the cell still belongs to a bar behind
					look = look.On(theme.Style{BG: f.Theme.Grid.FG})
				}
				f.Set(x, y, '▀'+rune(eighths%8), look)
			}
		}
	}
}

// whole returns an axis for n things numbered from 0, with room for a bar at each end.
func whole(n int, unit string) plot.Axis {
	axis := plot.Linear(-0.5, float64(n)-0.5, unit)
	axis.Whole = true
	return axis
}

// titled writes a heading on the first row of c, and returns the rest.
func titled(c plot.Canvas, heading ...plot.Span) plot.Canvas {
	top, rest := c.SplitTop(1)
	top.Centre(0, heading...)
	return rest
}

// splitApart cuts c below its first h rows, with a blank row between if c is roomy.
func splitApart(c plot.Canvas, h int) (top, rest plot.Canvas) {
	top, rest = c.SplitTop(h)
	_, rest = rest.SplitTop(min(c.H/20, 1))
	return top, rest
}

// middle returns the part of c, at most w by h, that lies in its middle.
func middle(c plot.Canvas, w, h int) plot.Canvas {
	return c.Sub(max((c.W-w)/2, 0), max((c.H-h)/2, 0), w, h)
}

// window returns the first of n rows to show in a height, so that one is near the middle.
func window(n, height, keep int) int { return max(min(keep-height/2, n-height), 0) }
