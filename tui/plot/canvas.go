// Package plot draws data as text: charts, heat maps, bars, tables and boxes on
// a grid of terminal cells. It never touches the terminal, and the same input
// always gives the same text.
//
// Make a [Canvas], cut it into parts, draw on each, and print the whole.
// Whatever falls outside a canvas is clipped, so any size is safe, 0×0 included.
package plot

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/spectrum/spectrum/tui/theme"
)

// A Canvas is a rectangle of cells, with (0, 0) at its top left. Canvases cut
// from it share its cells.
type Canvas struct {
	Theme *theme.Theme
	W, H  int

	origin image.Point // within the grid
	grid   *grid
}

type grid struct {
	width    int
	cells    []cell
	clusters []string // characters made of several runes
}

type cell struct {
	char  rune // a rune, blank, covered, or firstCluster plus an index
	style theme.Style
}

const (
	blank        rune = 0
	covered      rune = -1 // the right half of a wide character
	firstCluster rune = utf8.MaxRune + 1
)

// NewCanvas returns a blank canvas of w columns and h rows.
func NewCanvas(w, h int, th *theme.Theme) Canvas {
	w, h = max(w, 0), max(h, 0)
	return Canvas{Theme: th, W: w, H: h, grid: &grid{width: w, cells: make([]cell, w*h)}}
}

// Bounds returns where c lies on the canvas that [NewCanvas] made, which is
// where the mouse finds it.
func (c Canvas) Bounds() image.Rectangle { return image.Rect(0, 0, c.W, c.H).Add(c.origin) }

// Sub returns the part of c that is w by h cells from (x, y), clipped to c.
func (c Canvas) Sub(x, y, w, h int) Canvas {
	r := image.Rect(x, y, x+max(w, 0), y+max(h, 0)).Intersect(image.Rect(0, 0, c.W, c.H))
	c.origin, c.W, c.H = c.origin.Add(r.Min), r.Dx(), r.Dy()
	return c
}

// Inset returns c without dx columns at each side and dy rows at top and bottom.
func (c Canvas) Inset(dx, dy int) Canvas { return c.Sub(dx, dy, c.W-2*dx, c.H-2*dy) }

// SplitTop cuts c below its first h rows.
func (c Canvas) SplitTop(h int) (top, rest Canvas) {
	h = max(h, 0)
	return c.Sub(0, 0, c.W, h), c.Sub(0, h, c.W, c.H-h)
}

// SplitLeft cuts c after its first w columns.
func (c Canvas) SplitLeft(w int) (left, rest Canvas) {
	w = max(w, 0)
	return c.Sub(0, 0, w, c.H), c.Sub(w, 0, c.W-w, c.H)
}

// at returns a cell, or nil outside c.
func (c Canvas) at(x, y int) *cell {
	if x < 0 || y < 0 || x >= c.W || y >= c.H {
		return nil
	}
	return &c.grid.cells[(c.origin.Y+y)*c.grid.width+c.origin.X+x]
}

// Set puts a printable rune, one cell wide, at (x, y).
func (c Canvas) Set(x, y int, r rune, style theme.Style) {
	at := c.at(x, y)
	if at == nil {
		return
	}
	// Overwriting half of a wide character removes the other half.
	column := c.origin.X + x
	i := (c.origin.Y+y)*c.grid.width + column
	if at.char == covered {
		c.grid.cells[i-1].char = ' '
	}
	if column+1 < c.grid.width && c.grid.cells[i+1].char == covered {
		c.grid.cells[i+1].char = ' '
	}
	*at = cell{r, style}
}

// Rune returns the rune at (x, y), or 0 where nothing has been drawn.
func (c Canvas) Rune(x, y int) rune {
	if at := c.at(x, y); at != nil {
		return at.char
	}
	return blank
}

// Fill sets every cell. Fill(' ', theme.Style{}) erases.
func (c Canvas) Fill(r rune, style theme.Style) {
	for y := range c.H {
		for x := range c.W {
			c.Set(x, y, r, style)
		}
	}
}

// Highlight marks all of c as selected, keeping what is drawn on it.
func (c Canvas) Highlight() {
	for y := range c.H {
		for x := range c.W {
			style := &c.at(x, y).style
			style.BG, style.Reverse = c.Theme.Selected.BG, c.Theme.Selected.Reverse
		}
	}
}

// write puts s, which holds no control characters, at (x, y), and returns the
// column after it.
func (c Canvas) write(x, y int, s string, style theme.Style) int {
	for s != "" {
		if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
			c.Set(x, y, rune(s[0]), style)
			x, s = x+1, s[1:]
			continue
		}
		cluster, width := ansi.FirstGraphemeCluster(s, ansi.WcWidth)
		s = s[len(cluster):]
		if width > 0 && x >= 0 && x+width <= c.W {
			c.Set(x, y, c.grid.intern(cluster), style)
			for i := 1; i < width; i++ {
				c.Set(x+i, y, covered, style)
			}
		}
		x += width
	}
	return x
}

func (g *grid) intern(cluster string) rune {
	if r, size := utf8.DecodeRuneInString(cluster); size == len(cluster) {
		return r
	}
	g.clusters = append(g.clusters, cluster)
	return firstCluster + rune(len(g.clusters)-1)
}

// String returns the rows of c, joined by newlines and without trailing blanks.
// Each run of cells in one style costs one escape sequence, and with a theme for
// a pipe there are none.
func (c Canvas) String() string {
	var out strings.Builder
	out.Grow(4 * c.W * c.H)
	var line []byte
	for y := range c.H {
		if y > 0 {
			out.WriteByte('\n')
		}
		line = c.appendRow(line[:0], y)
		out.Write(line)
	}
	return out.String()
}

func (c Canvas) row(y int) []cell {
	return c.grid.cells[(c.origin.Y+y)*c.grid.width+c.origin.X:][:c.W]
}

func (c Canvas) appendRow(line []byte, y int) []byte {
	row := c.row(y)
	for len(row) > 0 && row[len(row)-1].invisible() {
		row = row[:len(row)-1]
	}
	return c.appendCells(line, row)
}

func (c Canvas) appendCells(line []byte, row []cell) []byte {
	var pen theme.Style
	for _, cell := range row {
		if cell.char == covered {
			continue
		}
		// A space looks the same in any foreground colour, so it joins the run.
		if (cell.char == blank || cell.char == ' ') && !cell.style.Reverse {
			cell.style.FG, cell.style.Bold, cell.style.Faint = pen.FG, pen.Bold, pen.Faint
		}
		if cell.style != pen && !c.Theme.Plain {
			line, pen = pen.AppendChange(line, cell.style), cell.style
		}
		switch {
		case cell.char == blank:
			line = append(line, ' ')
		case cell.char >= firstCluster:
			line = append(line, c.grid.clusters[cell.char-firstCluster]...)
		default:
			line = utf8.AppendRune(line, cell.char)
		}
	}
	return pen.AppendChange(line, theme.Style{})
}

func (c cell) invisible() bool {
	return (c.char == blank || c.char == ' ') && c.style.BG == 0 && !c.style.Reverse
}
