package learn

import (
	"math"
	"math/cmplx"

	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A plane draws complex numbers as points, with the real part to the right.
type plane struct {
	plot.Canvas
	middle complex128 // the number in the middle of the canvas
	scale  float64    // dots for a length of 1
}

// newPlane returns the plane on c that just holds 0 and the points.
func newPlane(c plot.Canvas, points ...complex128) plane {
	var left, right, bottom, top float64
	for _, z := range points {
		left, right, bottom, top = min(left, real(z)), max(right, real(z)), min(bottom, imag(z)), max(top, imag(z))
	}
	const margin, tiny = 3, 1e-9
	scale := min(float64(2*c.W-margin)/(right-left+tiny), float64(4*c.H-margin)/(top-bottom+tiny))
	return plane{c, complex(left+right, bottom+top) / 2, max(scale, tiny)}
}

// unitPlane returns the plane on c that holds a circle of that radius.
func unitPlane(c plot.Canvas, radius float64) plane {
	return newPlane(c, complex(radius, radius), complex(-radius, -radius))
}

// dot returns the dot nearest to z.
func (p plane) dot(z complex128) (x, y int) {
	z -= p.middle
	const nudge = 1e-6 // keeps rounding noise from tipping points that lie between two dots
	return int(math.Floor(float64(p.W) + real(z)*p.scale + nudge)), int(math.Floor(float64(2*p.H) - imag(z)*p.scale + nudge))
}

func (p plane) line(from, to complex128, style theme.Style) {
	x0, y0 := p.dot(from)
	x1, y1 := p.dot(to)
	p.Dots().Line(x0, y0, x1, y1, style)
}

func (p plane) path(points []complex128, style theme.Style) {
	for i := 1; i < len(points); i++ {
		p.line(points[i-1], points[i], style)
	}
}

// arrow draws over whatever is there, so that it keeps its colour and shape.
func (p plane) arrow(from, to complex128, style theme.Style) {
	x0, y0 := p.dot(from)
	x1, y1 := p.dot(to)
	clearLine(p.Canvas, x0, y0, x1, y1)
	p.line(from, to, style)
	const barb = 4 // dots
	if length := cmplx.Abs(to-from) * p.scale; length > 2*barb {
		back := (from - to) * complex(barb/length, 0)
		p.line(to, to+back*cmplx.Rect(1, 0.5), style)
		p.line(to, to+back*cmplx.Rect(1, -0.5), style)
	}
}

func (p plane) circle(radius float64, style theme.Style) {
	steps := int(4*radius*p.scale) * 2
	for i := range steps {
		x, y := p.dot(cmplx.Rect(radius, 2*math.Pi*float64(i)/float64(steps)))
		p.Dots().Set(x, y, style)
	}
}

// axes draws the two lines through 0.
func (p plane) axes() {
	x, y := p.dot(0)
	p.Sub(0, y/4, p.W, 1).Fill('┈', p.Theme.Grid)
	p.Sub(x/2, 0, 1, p.H).Fill('┊', p.Theme.Grid)
}

// label writes text centred on z, or as near as fits.
func (p plane) label(z complex128, text string, style theme.Style) {
	x, y := p.dot(z)
	w := plot.Width(text)
	p.Text(max(min(x/2-(w-1)/2, p.W-w), 0), max(min(y/4, p.H-1), 0), text, style)
}

// clearLine blanks the cells that a line of dots passes through.
func clearLine(c plot.Canvas, x0, y0, x1, y1 int) {
	steps := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	for i := range steps + 1 {
		x, y := (2*(x0*steps+(x1-x0)*i)+steps)/(2*steps), (2*(y0*steps+(y1-y0)*i)+steps)/(2*steps)
		c.Set(x/2, y/4, ' ', theme.Style{})
	}
}

// bars draws value k as a bar at k, up from the bottom of the frame.
func bars(f plot.Frame, values []float64, style func(k int) theme.Style) {
	width := max(f.W/(len(values)+1)-1, 1)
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
				f.Set(x, f.H-1-eighths/8, '▀'+rune(eighths%8), style(k))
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

// middle returns the part of c, at most w by h, that lies in its middle.
func middle(c plot.Canvas, w, h int) plot.Canvas {
	return c.Sub(max((c.W-w)/2, 0), max((c.H-h)/2, 0), w, h)
}

// window returns the first of n rows to show in a height, so that one is near the middle.
func window(n, height, keep int) int { return max(min(keep-height/2, n-height), 0) }
