package figure

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// WriteSVG writes the figure as SVG. Its text stays text.
func (f Figure) WriteSVG(w io.Writer) error {
	canvas := vgsvg.New(pageWidth, pageHeight)
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	f.draw(page)
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// vgsvg calls its PNG images JPEG, which librsvg then leaves blank. It also names
	// only one font, where Arial and Helvetica have the same widths.
	_, err := strings.NewReplacer(
		`href="data:image/jpg;`, `href="data:image/png;`,
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	).WriteString(w, svg.String())
	return err
}

// WritePNG writes the figure as PNG.
func (f Figure) WritePNG(w io.Writer) error {
	canvas := &rasterCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pageWidth, pageHeight), vgimg.UseDPI(dpi))}
	f.draw(draw.New(canvas))
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas.finish())
}

// pixels returns the pixels of the page that an area covers.
func pixels(area vg.Rectangle) image.Rectangle {
	whole := func(l vg.Length) int { return int(math.Round(float64(l / pixel))) }
	return image.Rect(whole(area.Min.X), whole(pageHeight-area.Max.Y), whole(area.Max.X), whole(pageHeight-area.Min.Y))
}

// A rasterCanvas holds heat maps back, to copy them in pixel for pixel. The
// canvas it wraps would resample them, which is slow and dims thin lines.
type rasterCanvas struct {
	*vgimg.Canvas
	heatMaps []*image.Paletted
}

func (c *rasterCanvas) DrawImage(area vg.Rectangle, img image.Image) {
	placed := *img.(*image.Paletted)
	placed.Rect = pixels(area)
	c.heatMaps = append(c.heatMaps, &placed)
}

func (c *rasterCanvas) finish() image.Image {
	page := c.Image().(*image.RGBA)
	if len(c.heatMaps) == 0 {
		return page
	}
	out := image.NewPaletted(page.Rect, c.heatMaps[0].Palette)
	for i := range out.Pix {
		out.Pix[i] = uint8(heatColours + int(page.Pix[4*i])*(greys-1)/255)
	}
	for _, heat := range c.heatMaps {
		for y := heat.Rect.Min.Y; y < heat.Rect.Max.Y; y++ {
			copy(out.Pix[out.PixOffset(heat.Rect.Min.X, y):], heat.Pix[heat.PixOffset(heat.Rect.Min.X, y):][:heat.Rect.Dx()])
		}
	}
	return out
}
