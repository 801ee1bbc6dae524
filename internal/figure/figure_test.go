package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/internal/scale"
)

var unit = Axis{Axis: scale.Axis{Min: 0, Max: 1}}

// extent returns the bounds of the pixels in the left of the page that match.
func extent(t *testing.T, f Figure, match func(color.RGBA) bool) image.Rectangle {
	t.Helper()
	var file bytes.Buffer
	if err := f.WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	var found image.Rectangle
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() * 3 / 4 {
			if match(color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)) {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func TestOneBinPeakStandsAtFullHeight(t *testing.T) {
	y := make([]float64, 1<<18)
	y[len(y)/3] = 1
	f := Figure{X: unit, Y: unit, Traces: []Trace{{Y: y, X: func(i int) float64 { return float64(i) / float64(len(y)) }}}}
	if got := extent(t, f, func(c color.RGBA) bool { return int(c.B) > int(c.R)+60 }); got.Dy() < 500 {
		t.Errorf("the trace covers only %v", got)
	}
}

func TestOneCellOfAHeatMapKeepsItsColour(t *testing.T) {
	values := make([]float32, 3000*900)
	values[800*3000+1001] = 1
	f := Figure{X: unit, Y: unit, Heat: &Heat{Columns: 3000, Rows: 900, Level: unit, Values: values}}
	got := extent(t, f, func(c color.RGBA) bool { return c == scale.Heat(1) })
	if got.Dx() != 1 || got.Dy() != 1 || got.Min.Y > 200 {
		t.Errorf("the cell covers %v, want one pixel near the top", got)
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	const name = "<script>&\"$x$\x1b\xff"
	trace := Trace{Name: name, Y: []float64{0, 1}, X: func(i int) float64 { return float64(i) }}
	var file bytes.Buffer
	if err := (Figure{Title: name, X: unit, Y: unit, Traces: []Trace{trace, trace}}).WriteSVG(&file); err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	for decoder := xml.NewDecoder(&file); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			shown.Write(chars)
		}
	}
	if n := strings.Count(shown.String(), `<script>&"$x$\x1b\xff`); n != 3 {
		t.Errorf("the name is shown %d times, want 3", n)
	}
}
