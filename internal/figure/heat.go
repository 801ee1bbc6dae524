package figure

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spectrum/spectrum/internal/scale"
	"github.com/spectrum/spectrum/internal/text"
)

// HeatColumns and HeatRows are the most cells that a heat map can show apart.
const (
	HeatColumns = 1024
	HeatRows    = 512
)

const barRoom = vg.Inch * 0.85 // for the colour bar, its ticks and its label

// A heat map and the greys around it share one palette, since a PNG of one byte
// a pixel is several times quicker to write.
const heatColours, greys = 204, 52

func heatPalette() color.Palette {
	palette := make(color.Palette, 0, heatColours+greys)
	for i := range heatColours {
		palette = append(palette, scale.Heat(float64(i)/(heatColours-1)))
	}
	for i := range greys {
		palette = append(palette, color.Gray{Y: uint8(i * 255 / (greys - 1))})
	}
	return palette
}

// A Heat is a grid of levels that fills the axes evenly.
type Heat struct {
	Columns, Rows int
	Values        []float32 // row by row, from the bottom
	Level         Axis      // linear
}

// Plot makes Heat a plot.Plotter.
func (h *Heat) Plot(c draw.Canvas, _ *plot.Plot) {
	h.paint(c, c.Rectangle)

	bar := vg.Rectangle{Min: vg.Point{X: c.Max.X + 12, Y: c.Min.Y}, Max: vg.Point{X: c.Max.X + 24, Y: c.Max.Y}}
	ramp := Heat{Columns: 1, Rows: heatColours, Level: h.Level}
	for row := range ramp.Rows {
		ramp.Values = append(ramp.Values, float32(h.Level.Value((float64(row)+0.5)/heatColours)))
	}
	ramp.paint(c, bar)
	style := textStyle(9.5, ink)
	style.YAlign = draw.YCenter
	for _, tick := range h.Level.ticks(8) {
		y := c.Y(h.Level.Position(tick.Value))
		c.StrokeLine2(draw.LineStyle{Color: faintInk, Width: pixel}, bar.Max.X, y, bar.Max.X+3, y)
		c.FillText(style, vg.Point{X: bar.Max.X + 5, Y: y}, tick.Label)
	}
	style = textStyle(10.5, ink)
	style.Rotation, style.XAlign = math.Pi/2, draw.XCenter
	c.FillText(style, vg.Point{X: c.Max.X + barRoom + 6, Y: c.Center().Y}, text.Escape(h.Level.Label))
}

// paint draws the grid at one image pixel to each pixel of the page. A pixel
// that covers several cells takes the highest, so that nothing brief or narrow is lost.
func (h *Heat) paint(c draw.Canvas, area vg.Rectangle) {
	bounds := pixels(area)
	width, height := bounds.Dx(), bounds.Dy()
	img := image.NewPaletted(image.Rect(0, 0, width, height), heatPalette())
	columns := make([][2]int, width)
	for x := range columns {
		columns[x][0], columns[x][1] = covered(x, width, h.Columns)
	}
	low, gain := float32(h.Level.Min), float32(heatColours/(h.Level.Max-h.Level.Min))
	for y := range height {
		shades := img.Pix[(height-1-y)*img.Stride:][:width]
		for row, end := covered(y, height, h.Rows); row < end; row++ {
			values := h.Values[row*h.Columns:][:h.Columns]
			for x, span := range columns {
				shade := int32(shades[x])
				for _, v := range values[span[0]:span[1]] {
					shade = max(shade, int32((v-low)*gain))
				}
				shades[x] = uint8(min(shade, heatColours-1))
			}
		}
	}
	c.DrawImage(area, img)
}

// covered returns the range of cells that pixel i shows.
func covered(i, pixels, cells int) (first, end int) {
	first = i * cells / pixels
	return first, min(max((i+1)*cells/pixels, first+1), cells)
}
