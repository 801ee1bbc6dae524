package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A watch is a line of a kernel, known by how it starts, and what it comes to in
// the chosen thread.
type watch struct{ start, value string }

// listingWidth is the room for the longest line of a kernel.
const listingWidth = 40

// besideListing cuts room for a kernel from the right of c, and draws it there as
// a debugger would, with notes below. It returns what is left.
func besideListing(c plot.Canvas, stage signal.Stage, watches []watch, notes ...[]plot.Span) plot.Canvas {
	th := c.Theme
	picture, panel := beside(c, listingWidth+choose(c.W > 120, 14, 0))
	panel = middle(panel, panel.W, 1+len(stage.Source)+choose(len(notes) > 0, 1+len(notes), 0))
	panel.Sub(0, 0, panel.W, 1).Fill('─', th.Border)
	panel.Spans(0, 0, span("kernel ", th.Dim), span(stage.Kernel+" ", th.Title))
	for i, line := range stage.Source {
		code := strings.TrimSpace(line)
		style := choose(strings.HasPrefix(code, "//"), th.Dim, choose(code == "BARRIER();", th.Marker.Strong(), th.Text))
		end := panel.Text(0, 1+i, line, style)
		at := slices.IndexFunc(watches, func(w watch) bool { return strings.HasPrefix(code, w.start) })
		if at >= 0 && end+1+plot.Width(watches[at].value) <= panel.W {
			panel.Right(1+i, span(watches[at].value, th.Accent.Strong()))
		}
	}
	for i, note := range notes {
		panel.Spans(0, 2+len(stage.Source)+i, note...)
	}
	return picture
}

// who names a cell's thread and group.
func who(cell signal.Cell, style theme.Style) []plot.Span {
	return []plot.Span{span(fmt.Sprintf("thread %d, in group %d", cell.Thread, cell.Group), style.Strong())}
}

// The lessons on one thread per element use a length that leaves the last group short.
const elements, elementGroup = 10, 4

// elementWidth keeps their small table near its kernel on a wide screen.
const elementWidth = 104

func addVectorsStep(s *scene) step {
	a, b := make([]complex64, elements), make([]complex64, elements)
	for i := range a {
		a[i], b[i] = complex(float32(i), 0), complex(float32(2*i), 0)
	}
	thread := s.row("thread", elements, 3)
	f, from, ok := s.trace(signal.TraceJob{Program: signal.AddVectors, Input: a, Addend: b, GroupSize: elementGroup})
	if !ok {
		return step{}
	}
	cells := f.stages[0].Cells
	return step{
		text: "A GPU runs one small program, a *kernel*, in thousands of *threads* at once. Setting them off is a *launch*. " +
			"They all run the same lines and differ only in their number, so there is no loop: thread i adds element i.",
		more:   "These lines are the real kernel, written once for Metal, CUDA and OpenCL. *GLOBAL_ID* is the thread's number, *uint* is a whole number, and *p* holds settings that every thread shares.",
		try:    "↑↓ to pick a thread. Its own values appear beside the lines.",
		origin: from,
		draw: func(c plot.Canvas) {
			th := c.Theme
			picture := besideListing(middle(c, elementWidth, c.H), f.stages[0], []watch{
				{"uint i", fmt.Sprint("i = ", thread)},
				{"c[i]", fmt.Sprintf("%s = %s + %s", number(cells[thread].Value), number(a[thread]), number(b[thread]))},
			})
			drawThreads(picture, elements, thread, []string{"a", "b", "", "c"}, func(i int) ([]string, theme.Style) {
				return []string{number(a[i]), number(b[i]), fmt.Sprintf("━▶ thread %d ━▶", cells[i].Thread), number(cells[i].Value)}, th.Series(cells[i].Thread)
			})
		},
	}
}

func sigmoidStep(s *scene) step {
	const threads = (elements + elementGroup - 1) / elementGroup * elementGroup
	thread := s.row("thread", threads, 5)
	x, _, ok := s.input([]complex128{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5}, "")
	if !ok {
		return step{}
	}
	f, from, ok := s.trace(signal.TraceJob{Program: signal.SigmoidEach, Input: each(x, single), GroupSize: elementGroup})
	if !ok {
		return step{}
	}
	cells := f.stages[0].Cells
	watches := []watch{{"uint i", fmt.Sprint("i = ", thread)}, {"if", "stops here"}}
	if thread < elements {
		watches[1] = watch{"y[i]", text.Number(float64(real(cells[thread].Value)), 3)}
	}
	return step{
		text: "Threads come in *threadgroups*, here of 4 and in real work of hundreds. Ten values need three groups, so two threads have nothing to do. " +
			"This kernel, the *sigmoid*, squashes any number to between 0 and 1.",
		more:   "The threads of a group run on one part of the chip, where they can share memory and wait for each other. CUDA calls a group a *block*, and OpenCL a *work-group*.",
		try:    "↓ to thread 10. Which line keeps it from writing past the end?",
		origin: from,
		draw: func(c plot.Canvas) {
			picture := besideListing(middle(c, elementWidth, c.H), f.stages[0], watches)
			drawThreads(picture, threads, thread, []string{"group", "x", "", "y"}, func(i int) ([]string, theme.Style) {
				bracket := []string{"╭", "│", "│", "╰"}[i%elementGroup]
				if i >= elements {
					return []string{bracket, "", fmt.Sprintf("thread %d  ", i), "idle"}, c.Theme.Dim
				}
				cell := cells[i]
				return []string{
					choose(i%elementGroup == 0, fmt.Sprint(cell.Group, " "), "") + bracket,
					decimal(real(x[i])), fmt.Sprintf("━▶ thread %d ━▶", cell.Thread), fmt.Sprintf("%.3f", real(cell.Value)),
				}, c.Theme.Series(cell.Group)
			})
		},
	}
}

// drawThreads draws a table with a row for each thread.
func drawThreads(c plot.Canvas, threads, chosen int, header []string, row func(thread int) ([]string, theme.Style)) {
	pitch := choose(c.H > 2*threads, 2, 1)
	t := plot.Table{Header: header, Align: "rrrr"}
	for i := range threads {
		cells, style := row(i)
		t.Add(choose(i == chosen, style.Strong(), style), cells...)
		if pitch == 2 && i+1 < threads {
			t.Add(style, choose(strings.ContainsAny(cells[0], "╭│"), "│", ""))
		}
	}
	w, h := t.Size()
	c = middle(c, w, h)
	t.Draw(c)
	c.Sub(0, 1+chosen*pitch, c.W, 1).Highlight()
}
