package plot

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/tui/theme"
)

// A Span is a piece of text in one style.
type Span struct {
	Text  string
	Style theme.Style
}

// printable is text.Escape, skipped for the plain ASCII that most text is.
func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text.Escape(s)
	}
	return s
}

// Width returns how many columns [Canvas.Text] takes for s.
func Width(s string) int { return ansi.StringWidthWc(printable(s)) }

// Fit returns s cut to at most w columns, ending in an ellipsis if it was cut.
func Fit(s string, w int) string { return ansi.TruncateWc(printable(s), max(w, 0), "…") }

// FitEnd is like [Fit] but keeps the end of s, as suits a path.
func FitEnd(s string, w int) string {
	if over := Width(s) - w; over > 0 {
		return ansi.TruncateLeftWc(printable(s), over+1, "…")
	}
	return s
}

// Text writes s from (x, y) and returns the column after it. Control characters
// are spelt out, so s may come from a user's file.
func (c Canvas) Text(x, y int, s string, style theme.Style) int {
	return c.write(x, y, printable(s), style)
}

// Spans writes spans one after another from (x, y), and returns the column after them.
func (c Canvas) Spans(x, y int, spans ...Span) int {
	for _, s := range spans {
		x = c.Text(x, y, s.Text, s.Style)
	}
	return x
}

// SpansWidth returns how many columns the spans take together.
func SpansWidth(spans ...Span) int {
	w := 0
	for _, s := range spans {
		w += Width(s.Text)
	}
	return w
}

// Right writes spans so that they end at the right edge of row y, and returns
// the column where they start.
func (c Canvas) Right(y int, spans ...Span) int {
	x := c.W - SpansWidth(spans...)
	c.Spans(x, y, spans...)
	return x
}

// Centre writes spans in the middle of row y.
func (c Canvas) Centre(y int, spans ...Span) {
	c.Spans(max((c.W-SpansWidth(spans...))/2, 0), y, spans...)
}

// Wrap breaks s into lines of at most w columns, between words where it can.
// A newline in s starts a new line.
func Wrap(s string, w int) []string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		lines = append(lines, strings.Split(ansi.WrapWc(printable(line), max(w, 1), ""), "\n")...)
	}
	return lines
}

// Paragraph writes s wrapped to the width of c from row y, and returns the row after it.
func (c Canvas) Paragraph(y int, s string, style theme.Style) int {
	for _, line := range Wrap(s, c.W) {
		c.write(0, y, line, style)
		y++
	}
	return y
}

// Box draws a border round the edge of c, with a title at its top left and notes
// at its top right, and returns the inside. Notes that do not fit are left out.
func (c Canvas) Box(title string, notes ...Span) Canvas {
	border, style := lipgloss.RoundedBorder(), c.Theme.Border
	across := max(c.W-2, 0)
	for y := 1; y < c.H-1; y++ {
		c.write(0, y, border.Left, style)
		c.write(c.W-1, y, border.Right, style)
	}
	c.write(0, c.H-1, border.BottomLeft+strings.Repeat(border.Bottom, across)+border.BottomRight, style)
	c.write(0, 0, border.TopLeft+strings.Repeat(border.Top, across)+border.TopRight, style)

	top := c.Sub(2, 0, c.W-4, 1)
	used := 0
	if title != "" {
		used = top.Text(0, 0, " "+Fit(title, top.W-2)+" ", c.Theme.Title)
	}
	top.Sub(used+1, 0, top.W, 1).note(notes)
	return c.Inset(1, 1)
}

// Caption writes notes at the bottom right of the border that [Canvas.Box] drew on c.
func (c Canvas) Caption(notes ...Span) { c.Sub(2, c.H-1, c.W-4, 1).note(notes) }

func (c Canvas) note(spans []Span) {
	for len(spans) > 0 && SpansWidth(spans...)+2 > c.W {
		spans = spans[:len(spans)-1]
	}
	if len(spans) > 0 {
		c.Set(c.Inset(1, 0).Right(0, spans...), 0, ' ', theme.Style{})
		c.Set(c.W-1, 0, ' ', theme.Style{})
	}
}
