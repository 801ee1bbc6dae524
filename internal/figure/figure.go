// Package figure draws line charts and heat maps as PNG or SVG, fit for a report.
package figure

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spectrum/spectrum/internal/scale"
	"github.com/spectrum/spectrum/internal/text"
)

// The page, and its resolution as a PNG.
const (
	pageWidth  = 9 * vg.Inch
	pageHeight = 5 * vg.Inch
	margin     = vg.Inch / 5
	dpi        = 144
	pixel      = vg.Inch / dpi
)

var (
	ink      = color.Gray{Y: 0x20}
	faintInk = color.Gray{Y: 0x66}
	gridInk  = color.Gray{Y: 0xe4}
)

// A Figure is one page. All its strings are drawn as plain text.
type Figure struct {
	Title, Caption string
	X, Y           Axis

	Traces []Trace
	Marks  []Mark
	Heat   *Heat // drawn instead of traces and marks
}

// An Axis is a scale with a name.
type Axis struct {
	scale.Axis
	Label string // with its unit, as in "Frequency (Hz)"
	SI    bool   // write ticks with SI prefixes
}

// ticks returns about n ticks, with just enough digits to tell them apart.
func (a Axis) ticks(n int) plot.ConstantTicks {
	var ticks plot.ConstantTicks
	for _, v := range a.Ticks(n) {
		label := text.Number(v, 12)
		if a.SI {
			label = text.SI(v, 12, "")
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: strings.Replace(label, "-", "−", 1)})
	}
	return ticks
}

// Normalize makes Axis a plot.Normalizer.
func (a Axis) Normalize(_, _, v float64) float64 { return a.Position(v) }

func (a Axis) applyTo(p *plot.Axis, ticks int) {
	p.Min, p.Max, p.Scale, p.Padding = a.Min, a.Max, a, 0
	p.Label.Text, p.Label.Padding = text.Escape(a.Label), 6
	p.Label.TextStyle.Font, p.Label.TextStyle.Color = sans(10.5), ink
	p.Tick.Marker, p.Tick.Length = a.ticks(ticks), 4
	p.Tick.Label.Font, p.Tick.Label.Color = sans(9.5), ink
	p.LineStyle = draw.LineStyle{Color: faintInk, Width: pixel}
	p.Tick.LineStyle = p.LineStyle
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func textStyle(size vg.Length, c color.Color) plottext.Style {
	return plottext.Style{Font: sans(size), Color: c, Handler: plot.DefaultTextHandler}
}

// fit escapes s and cuts it to a width.
func fit(s string, style plottext.Style, width vg.Length) string {
	s = text.Escape(s)
	for runes := []rune(s); style.Width(s) > width && len(runes) > 0; s = string(runes) + "…" {
		runes = runes[:len(runes)*9/10]
	}
	return s
}

// draw puts the whole figure on a white page.
func (f Figure) draw(page draw.Canvas) {
	page = draw.Crop(page, margin, -margin, margin/2, -margin)
	for _, line := range []struct {
		text  string
		style plottext.Style
	}{{f.Title, textStyle(14, ink)}, {f.Caption, textStyle(9.5, faintInk)}} {
		line.style.YAlign = draw.YTop
		page.FillText(line.style, vg.Point{X: page.Min.X, Y: page.Max.Y}, fit(line.text, line.style, page.Size().X))
		page.Max.Y -= line.style.Font.Size + 6
	}

	chart := plot.New()
	chart.BackgroundColor = nil
	f.X.applyTo(&chart.X, 14)
	f.Y.applyTo(&chart.Y, 10)
	if f.Heat != nil {
		page.Max.X -= barRoom
		chart.Add(f.Heat)
	} else {
		page = f.drawLegend(page)
		chart.Add(lines{f})
	}
	chart.Draw(draw.Crop(page, 0, 0, 0, -4))
}

// Span returns a linear axis over the finite values, with a little room at each end.
func Span(series ...[]float64) scale.Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, values := range series {
		for _, v := range values {
			if !math.IsNaN(v) && !math.IsInf(v, 0) {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	if low > high {
		return scale.Axis{Min: 0, Max: 1}
	}
	room := (high - low) / 16
	if room == 0 {
		room = max(math.Abs(high)/16, 1)
	}
	return scale.Axis{Min: low - room, Max: high + room}
}
