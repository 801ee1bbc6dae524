package tui

import (
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func span(s string, style theme.Style) plot.Span { return plot.Span{Text: s, Style: style} }

// box is [plot.Canvas.Box], with a border that stands out if it is lit.
func box(c plot.Canvas, lit bool, title string, notes ...plot.Span) plot.Canvas {
	plain := c.Theme
	if lit {
		c.Theme = new(*plain)
		c.Theme.Border = plain.Accent
	}
	inside := c.Box(title, notes...)
	inside.Theme = plain
	return inside
}

// float clears a box of at most w by h cells in the middle of c, over whatever
// is there, and returns it and its inside.
func float(c plot.Canvas, w, h int, title string, notes ...plot.Span) (outside, inside plot.Canvas) {
	w, h = min(w, c.W), min(h, c.H)
	outside = c.Sub((c.W-w)/2, (c.H-h)/2, w, h)
	outside.Fill(' ', theme.Style{})
	return outside, box(outside, true, title, notes...).Inset(1, 0)
}

// remark writes a few dim lines in the middle of c.
func remark(c plot.Canvas, s string) {
	lines := plot.Wrap(s, min(c.W-2, 70))
	for i, line := range lines {
		c.Centre(max((c.H-len(lines))/2, 0)+i, span(line, c.Theme.Dim))
	}
}

// waiting fills a panel that has no result yet with the reason.
func waiting(c plot.Canvas, j *job) {
	switch {
	case j.err != nil:
		remark(c, j.err.Error())
	case j.slow && j.running != nil:
		remark(c, "Working…")
	case j.running == nil:
		remark(c, "No samples to show.")
	}
}

// An entry names a trace in a legend.
type entry struct {
	name   string
	colour int
	faint  bool
}

func legend(c plot.Canvas, entries ...entry) []plot.Span {
	var spans []plot.Span
	for i, e := range entries {
		mark := "━ "
		if e.faint {
			mark = "╌ "
		}
		if i > 0 {
			mark = "  " + mark
		}
		spans = append(spans, span(mark+plot.Fit(e.name, 28), c.Theme.Series(e.colour)))
	}
	return spans
}

// list draws a table with one row highlighted and scrolled into view, or none if
// chosen is -1. It returns the index of the first row shown.
func list(c plot.Canvas, table plot.Table, chosen int) (first int) {
	top := min(len(table.Header), 1)
	first = min(max(chosen-(c.H-top)+1, 0), len(table.Rows))
	table.Rows = table.Rows[first:min(first+c.H, len(table.Rows))]
	table.Draw(c.Inset(1, 0))
	if chosen >= 0 {
		c.Sub(0, top+chosen-first, c.W, 1).Highlight()
	}
	return first
}
