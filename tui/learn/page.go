package learn

import (
	"fmt"
	"strings"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

const (
	widest      = 170 // columns of a picture, past which it only gets harder to take in
	proseWidth  = 100
	roomyHeight = 30 // rows from which a page can spare some for margins and detail
	tallHeight  = 44
)

// Draw fills c with the list of lessons, or with the open page.
func (c *Course) Draw(canvas plot.Canvas) {
	canvas = canvas.Inset(max((canvas.W-widest)/2, min(canvas.W/40, 1)), 0)
	if !c.open || c.pages == nil {
		c.drawList(canvas)
		return
	}
	th := canvas.Theme
	width := min(canvas.W, proseWidth)
	words := wrap(c.step.text, width, th.Text, th.Accent.Strong())
	margin := min(canvas.H/roomyHeight, 1)
	if c.step.more != "" && margin > 0 {
		words = append(words, wrap(c.step.more, width, th.Dim, th.Text)...)
	}
	if c.step.try != "" {
		words = append(words, make([][]plot.Span, margin)...)
		words = append(words, wrap("*Try* "+c.step.try, width, th.Text, th.Marker.Strong())...)
	}
	// With room to spare, the words keep one height and the picture holds still.
	height := max(len(words), 7*min(canvas.H/tallHeight, 1)) + margin
	top, rest := canvas.SplitTop(1)
	picture, bottom := rest.SplitTop(rest.H - 1 - height)
	c.drawTitle(top)
	c.drawRule(bottom)
	for y, line := range words {
		bottom.Spans((canvas.W-width)/2, 1+margin+y, line...)
	}
	switch picture = picture.Inset(0, margin); {
	case c.scene.failure != nil:
		picture.Inset(picture.W/8, 0).Paragraph(picture.H/3, c.scene.failure.Error(), th.Bad)
	case c.step.draw != nil:
		c.step.draw(picture)
	default:
		picture.Centre(picture.H/2, span("Working…", th.Dim))
	}
}

func (c *Course) drawTitle(top plot.Canvas) {
	th := top.Theme
	place := []plot.Span{
		span(strings.Repeat("●", c.page+1), th.Accent),
		span(strings.Repeat("○", len(c.pages)-c.page-1), th.Border),
	}
	if c.playing {
		place = append([]plot.Span{span("▶ ", th.Good)}, place...)
	}
	left, _ := top.SplitLeft(top.Right(0, place...) - 1)
	left.Spans(0, 0,
		span(fmt.Sprintf("%d %s", c.lesson+1, c.lessons[c.lesson].title), th.Dim),
		span(" › ", th.Border), span(c.pages[c.page].title, th.Title), span(choose(c.scene.mine, " · your signal", ""), th.Marker))
}

// drawRule parts the picture from the words, and says where the numbers came from.
func (c *Course) drawRule(bottom plot.Canvas) {
	th := bottom.Theme
	bottom.Sub(0, 0, bottom.W, 1).Fill('─', th.Border)
	from := c.step.origin
	if c.running != nil && c.step.draw != nil {
		bottom.Text(1, 0, " … ", th.Marker)
	}
	if from.text != "" {
		bottom.Inset(1, 0).Right(0, span(" "+plot.Fit(from.text, bottom.W-8)+" ", choose(from.caution, th.Warn, th.Dim)))
	}
}

// wrap breaks prose into lines, with what stands between stars in the term's style.
func wrap(prose string, width int, plain, term theme.Style) (lines [][]plot.Span) {
	used, starred := width, false
	for word := range strings.SplitSeq(prose, " ") {
		w := plot.Width(strings.ReplaceAll(word, "*", ""))
		if used+1+w > width {
			lines, used = append(lines, nil), -1
		} else {
			word = " " + word
		}
		used += 1 + w
		for i, part := range strings.Split(word, "*") {
			starred = starred != (i > 0)
			lines[len(lines)-1] = append(lines[len(lines)-1], span(part, choose(starred, term, plain)))
		}
	}
	return lines
}

func (c *Course) drawList(canvas plot.Canvas) {
	th := canvas.Theme
	const width, titleWidth, emblemHeight = 78, 36, 18
	pitch := choose(canvas.H >= 2*len(c.lessons)+4, 2, 1)
	height := pitch*len(c.lessons) + 4
	emblem := choose(canvas.H >= height+emblemHeight, emblemHeight, 0)
	canvas = canvas.Sub(max((canvas.W-width)/2, 0), max((canvas.H-height-emblem+1)/2, 0), width, canvas.H)
	drawEmblem(canvas.Sub(0, 0, canvas.W, emblem-2))
	_, canvas = canvas.SplitTop(emblem)
	canvas.Centre(0, span("How a GPU computes an FFT", th.Accent.Strong()))
	canvas.Centre(1, span("Eight lessons, about half an hour. Every number is computed as you watch.", th.Dim))
	_, list := canvas.SplitTop(choose(canvas.H >= height, 3, 0))
	list.Centre(pitch*len(c.lessons), span("In a lesson, ", th.Dim), span("m", th.Accent), span(" puts your own signal in the picture.", th.Dim))
	first := min(max(c.lesson+1-list.H/pitch, 0), c.lesson)
	for i, l := range c.lessons[first:] {
		number := first + i
		line, chosen := list.Sub(0, i*pitch, list.W, 1), number == c.lesson
		line.Spans(0, 0, span(choose(chosen, "▸ ", "  "), th.Accent), span(fmt.Sprint(number+1, ". "), th.Dim),
			span(l.title, choose(chosen, th.Title, th.Text)))
		line.Text(titleWidth, 0, l.summary, choose(chosen, th.Text, th.Dim))
		if chosen {
			line.Highlight()
		}
	}
}

// drawEmblem draws the wiring of an FFT of 8 points, coloured by thread.
func drawEmblem(c plot.Canvas) {
	if c.H == 0 {
		return
	}
	stages := twin.Race(signal.TraceJob{Program: signal.FFTByLaunches, Input: make([]complex64, 8), GroupSize: 1}, twin.Slip{})
	diagram{
		stages: stages, focus: noFocus,
		label: func(int, int) plot.Span { return plot.Span{} },
		wire: func(stage, _, to int) (theme.Style, bool) {
			return choose(stage == 0, c.Theme.Border, c.Theme.Series(stages[stage].Cells[to].Thread)), false
		},
	}.draw(c)
}

func span(text string, style theme.Style) plot.Span { return plot.Span{Text: text, Style: style} }

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
