package plot

import (
	"math"
	"strings"

	"github.com/spectrum/spectrum/tui/theme"
)

// A Table is rows of text in columns as wide as their content.
type Table struct {
	Header []string // or nil for none
	Rows   [][]Span

	// Align has an 'l' or 'r' for each column. Columns past its end are 'l'.
	Align string
	// Spare lists the columns to leave out first when the table is too wide.
	Spare []int
}

const columnGap = 2

// Add appends a row in one style.
func (t *Table) Add(style theme.Style, cells ...string) {
	row := make([]Span, len(cells))
	for i, s := range cells {
		row[i] = Span{s, style}
	}
	t.Rows = append(t.Rows, row)
}

// widths returns the width of each column, which is 0 if no row fills it.
func (t Table) widths() []int {
	var widths []int
	for _, row := range t.Rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	for i, name := range t.Header[:min(len(t.Header), len(widths))] {
		if widths[i] > 0 {
			widths[i] = max(widths[i], Width(name))
		}
	}
	return widths
}

// Size returns the columns and rows that the whole table takes.
func (t Table) Size() (w, h int) { return across(t.widths()), len(t.Rows) + min(len(t.Header), 1) }

func across(widths []int) (w int) {
	for _, width := range widths {
		if width > 0 {
			w += width + columnGap
		}
	}
	return max(w-columnGap, 0)
}

// Draw puts the table at the top left of c. It leaves out empty columns, and
// those on the right that do not fit, since half a number would mislead.
func (t Table) Draw(c Canvas) {
	x, top := 0, min(len(t.Header), 1)
	widths := t.widths()
	for _, i := range t.Spare {
		if i < len(widths) && across(widths) > c.W {
			widths[i] = 0
		}
	}
	for i, width := range widths {
		right := strings.HasPrefix(t.Align[min(i, len(t.Align)):], "r")
		if width == 0 {
			continue
		}
		if x+width > c.W && (right || c.W-x < 6) {
			return
		}
		column := c.Sub(x, 0, width, c.H)
		put := func(y int, cell Span) {
			if right {
				column.Right(y, cell)
			} else {
				column.Text(0, y, Fit(cell.Text, column.W), cell.Style)
			}
		}
		if i < len(t.Header) {
			put(0, Span{t.Header[i], c.Theme.Dim})
		}
		for y, row := range t.Rows[:min(len(t.Rows), c.H)] {
			if i < len(row) {
				put(top+y, row[i])
			}
		}
		x += width + columnGap
	}
}

// Bar draws a bar along row y, over a fraction of the width of c, to an eighth
// of a cell. Any fraction above 0 shows. It returns the column after the bar.
func (c Canvas) Bar(y int, fraction float64, style theme.Style) int {
	if fraction <= 0 || math.IsNaN(fraction) {
		return 0
	}
	eighths := max(int(math.Round(min(fraction, 1)*float64(8*c.W))), 1)
	c.Sub(0, y, eighths/8, 1).Fill('█', style)
	if eighths%8 > 0 {
		c.Set(eighths/8, y, '█'+rune(8-eighths%8), style)
	}
	return (eighths + 7) / 8
}

// Meter draws a gauge along row y: a track, lit over a fraction of its length.
func (c Canvas) Meter(y int, fraction float64, style theme.Style) {
	c.Sub(0, y, c.W, 1).Fill('─', c.Theme.Border)
	if fraction > 0 {
		c.Sub(0, y, level(fraction, c.W+1), 1).Fill('━', style)
	}
}

// Stack draws parts end to end along row y, where the width of c stands for
// whole. Part i looks like Swatch(i). It returns the column after the last part.
func (c Canvas) Stack(y int, whole float64, parts ...float64) int {
	x, sum := 0, 0.0
	for i, part := range parts {
		if part <= 0 || whole <= 0 {
			continue
		}
		sum += part
		end, swatch := max(level(sum/whole, c.W+1), 1), c.Swatch(i)
		for ; x < end; x++ {
			c.Text(x, y, swatch.Text, swatch.Style)
		}
	}
	return x
}

// Swatch returns the character that stands for part i of a [Canvas.Stack].
func (c Canvas) Swatch(i int) Span {
	if c.Theme.Mono {
		fills := [...]string{"░", "▒", "▓", "█", "#", "="}
		return Span{Text: fills[i%len(fills)]}
	}
	return Span{"■", c.Theme.Series(i)}
}
