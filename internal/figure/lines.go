package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Trace is a named line. Values beyond the Y axis are drawn at its end, and NaN
// is left out.
type Trace struct {
	Name string
	X    func(i int) float64 // ascending
	Y    []float64
}

// A Mark is a labelled point. Where labels collide, the earlier one is drawn.
type Mark struct {
	X, Y  float64
	Label string
}

// traceColour returns one of Okabe and Ito's colours, which colour-blind eyes can tell apart.
func traceColour(i int) color.Color {
	colours := [...]color.NRGBA{
		{0, 114, 178, 255}, {213, 94, 0, 210}, {0, 158, 115, 210}, {204, 121, 167, 210}, {230, 159, 0, 210}, {86, 180, 233, 210},
	}
	return colours[i%len(colours)]
}

// drawLegend names the traces in up to four rows, if there are several, and returns the room left.
func (f Figure) drawLegend(page draw.Canvas) draw.Canvas {
	if len(f.Traces) < 2 {
		return page
	}
	const swatch, gap, rowHeight, mostRows = 14, 5, 14, 4
	style := textStyle(9.5, ink)
	style.YAlign = draw.YCenter
	at, rows := vg.Point{X: page.Min.X, Y: page.Max.Y - 5}, 1
	for i, trace := range f.Traces {
		name := fit(trace.Name, style, page.Size().X/2-vg.Inch/2)
		switch end := at.X + swatch + gap + style.Width(name); {
		case rows == mostRows && end > page.Max.X-0.8*vg.Inch:
			page.FillText(style, at, fmt.Sprintf("and %d more", len(f.Traces)-i))
			return draw.Crop(page, 0, 0, 0, -rowHeight*mostRows)
		case end > page.Max.X:
			at, rows = vg.Point{X: page.Min.X, Y: at.Y - rowHeight}, rows+1
		}
		page.StrokeLine2(draw.LineStyle{Color: traceColour(i), Width: 2}, at.X, at.Y, at.X+swatch, at.Y)
		at.X += swatch + gap
		page.FillText(style, at, name)
		at.X += style.Width(name) + 2*gap
	}
	return draw.Crop(page, 0, 0, 0, -rowHeight*vg.Length(rows))
}

// lines is the plot.Plotter of a figure's grid, traces and marks.
type lines struct{ Figure }

func (l lines) Plot(c draw.Canvas, chart *plot.Plot) {
	grid := draw.LineStyle{Color: gridInk, Width: pixel}
	(&plotter.Grid{Vertical: grid, Horizontal: grid}).Plot(c, chart)
	var points []vg.Point
	for i, trace := range l.Traces {
		path := l.path(c, trace)
		// One path that crosses itself in every column is slow to rasterise.
		const stretch = 32
		for start := 0; start < len(path)-1; start += stretch {
			c.StrokeLines(draw.LineStyle{Color: traceColour(i), Width: 1.5 * pixel}, path[start:min(start+stretch+1, len(path))])
		}
		points = append(points, path...)
	}
	l.drawMarks(c, points)
}

func (l lines) point(c draw.Canvas, x, y float64) vg.Point {
	return vg.Point{X: c.X(l.X.Position(x)), Y: c.Y(max(0, min(l.Y.Position(y), 1)))}
}

// path keeps the lowest and highest value of each pixel column, so that a
// peak one bin wide stands at its full height.
func (l lines) path(c draw.Canvas, trace Trace) []vg.Point {
	var path []vg.Point
	columns := float64(c.Size().X / pixel)
	for i := 0; i < len(trace.Y); {
		x := trace.X(i)
		if x < l.X.Min || x > l.X.Max || math.IsNaN(trace.Y[i]) {
			i++
			continue
		}
		edge := min(l.X.Value((math.Floor(l.X.Position(x)*columns)+1)/columns), l.X.Max)
		low, high := i, i
		for i++; i < len(trace.Y) && trace.X(i) < edge; i++ {
			if trace.Y[i] < trace.Y[low] {
				low = i
			} else if trace.Y[i] > trace.Y[high] {
				high = i
			}
		}
		for _, j := range slices.Compact([]int{min(low, high), max(low, high)}) {
			path = append(path, l.point(c, trace.X(j), trace.Y[j]))
		}
	}
	return path
}

// drawMarks labels each mark above, or else beside, where it covers no point of
// the traces and no other label.
func (l lines) drawMarks(c draw.Canvas, points []vg.Point) {
	const gap = 3
	style := textStyle(8.5, ink)
	var taken []vg.Rectangle
	for _, mark := range l.Marks {
		if mark.X < l.X.Min || mark.X > l.X.Max {
			continue
		}
		at := l.point(c, mark.X, mark.Y)
		c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 1.5, Shape: draw.CircleGlyph{}}, at)
		label := fit(mark.Label, style, c.Size().X/3)
		size := vg.Point{X: style.Width(label), Y: style.Font.Size}
		for _, left := range []vg.Length{at.X - size.X/2, at.X - gap, at.X + gap - size.X} {
			corner := vg.Point{X: max(c.Min.X+gap, min(left, c.Max.X-size.X)), Y: at.Y + gap}
			box := vg.Rectangle{Min: corner, Max: corner.Add(size)}
			crosses := func(p vg.Point) bool { return p.X > box.Min.X-1 && p.X < box.Max.X+1 && p.Y > box.Min.Y }
			overlaps := func(other vg.Rectangle) bool {
				return box.Min.X < other.Max.X+gap && other.Min.X < box.Max.X+gap && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y
			}
			if !slices.ContainsFunc(points, crosses) && !slices.ContainsFunc(taken, overlaps) {
				taken = append(taken, box)
				c.FillText(style, corner, label)
				break
			}
		}
	}
}
