package learn

import (
	"fmt"
	"math/cmplx"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func threadPages(c choices) []page {
	pages := []page{
		{"One thread per element", addVectorsStep},
		{"Threadgroups", sigmoidStep},
		{"Launch 1: bit reversal", withFlow(signal.FFTByLaunches, reversalLaunchStep)},
	}
	for stage := 1; stage <= log2(c.points); stage++ {
		pages = append(pages, page{fmt.Sprintf("Launch %d: stage %d", stage+1, stage),
			withFlow(signal.FFTByLaunches, func(s *scene, f flow) step { return stageLaunchStep(s, f, stage) })})
	}
	return append(pages,
		page{"Who waits for whom", withGroups(signal.FFTByLaunches, groupsStep)},
		page{"Barriers", withGroups(signal.FFTByBarriers, barrierStep)},
		page{"A barrier left out", withGroups(signal.FFTByBarriers, raceStep)})
}

func withGroups(program signal.Program, build func(*scene, flow) step) func(*scene) step {
	return func(s *scene) step {
		s.offer("g", "group", "2, 4 or 8 threads in a group", func() { s.group = choose(2*s.group > min(s.points/2, 8), 2, 2*s.group) })
		return withFlow(program, build)(s)
	}
}

// byThread returns the diagram with each value tagged by the thread that wrote it.
// In the stage of the focus, or in all if there is none, colours gives each cell's colour.
func (f flow) byThread(th *theme.Theme, focus, thread int, colour func(signal.Cell) int) diagram {
	look := func(stage, row int) (theme.Style, bool) {
		cell := f.stages[stage].Cells[row]
		switch {
		case stage != focus && (focus != noFocus || stage == 0):
			return th.Border, false
		case cell.Thread == thread:
			return th.Series(colour(cell)).Strong(), true
		}
		return th.Fade(colour(cell), 0.6), false
	}
	keep := thread
	if focus != 0 {
		keep = f.butterfly(max(focus, 1), thread).top
	}
	return diagram{
		stages: f.stages, focus: focus, keep: keep, syncs: true,
		label: func(column, row int) plot.Span {
			if choose(focus == noFocus, column < 2, column != focus+1) {
				return plot.Span{}
			}
			style, lit := look(column-1, row)
			return span(fmt.Sprint("t", f.stages[column-1].Cells[row].Thread), choose(lit, style.On(th.Selected), style))
		},
		wire: func(stage, _, to int) (theme.Style, bool) { return look(stage, to) },
	}
}

func threadOf(c signal.Cell) int { return c.Thread }
func groupOf(c signal.Cell) int  { return c.Group }

func access(th *theme.Theme, verb, array string, at int, value complex64) []plot.Span {
	return []plot.Span{span(verb, th.Dim), span(fmt.Sprintf(" %s[%d] = %s", array, at, number(value)), th.Text)}
}

func change(th *theme.Theme, row int, from, to complex128) []plot.Span {
	return []plot.Span{span(fmt.Sprintf("row %d: ", row), th.Dim), span(number(from), th.Text), span(" → ", th.Dim), span(number(to), th.Text)}
}

func reversalLaunchStep(s *scene, f flow) step {
	thread := s.row("thread", f.n(), 1)
	cell := f.stages[0].Cells[thread]
	return step{
		text: "Now the last lesson's FFT, coloured by thread: *t1* marks what thread 1 writes. Each ║ starts a launch. " +
			"In the first, each thread fetches one sample.",
		try: "↑↓ to pick a thread. Do any two ever write to the same row?",
		draw: func(c plot.Canvas) {
			th, from := c.Theme, cell.Reads[0]
			picture := besideListing(c, f.stages[0],
				[]watch{{"uint i", fmt.Sprint(thread)}, {"uint from", fmt.Sprint(from)}, {"data[i]", number(cell.Value)}},
				who(cell, th.Series(thread)), access(th, "reads ", "x", from, f.value(0, from)), access(th, "writes", "data", thread, cell.Value))
			f.byThread(th, 0, thread, threadOf).draw(picture)
		},
	}
}

func stageLaunchStep(s *scene, f flow, stage int) step {
	thread := s.row("thread", f.n()/2, 2)
	b := f.butterfly(stage, thread)
	apart := b.low - b.top
	text := fmt.Sprintf("The same kernel again, now with a *span* of %d rows. It reads what other threads wrote, "+
		"which is safe: a launch starts only when the last has ended.", apart)
	try := "↑↓, and see how each thread finds its two rows from its number."
	switch stage {
	case 1:
		try = "↑↓ to pick a thread. Its values are at the right of the kernel's lines."
		text = fmt.Sprintf("Each stage is a launch of %d threads, *one per butterfly*. A thread reads two rows and writes the same two, "+
			"so all of them can run at once, in any order.", f.n()/2)
	case len(f.stages) - 1:
		text = fmt.Sprintf("The last launch finishes the spectrum. If all its threads run at once, the FFT takes just %d steps; "+
			"a million points would take only 21.", len(f.stages))
		try = "*n* for more points. How many more threads, and how many more launches?"
	}
	more := "A *float2* is a pair of numbers: here, one complex number. *times* multiplies two of them, and *TWIDDLE* looks a power of ω up in the table of roots."
	return step{text: text, more: more, try: try, draw: func(c plot.Canvas) {
		th := c.Theme
		picture := besideListing(c, f.stages[stage], []watch{
			{"uint t ", fmt.Sprint(thread)}, {"uint k", fmt.Sprint(b.top % apart)}, {"uint top", fmt.Sprint(b.top)}, {"uint low", fmt.Sprint(b.low)},
			{"float2 w ", power(b.m)}, {"float2 a", number(b.a)}, {"float2 wb", number(b.wb)},
			{"data[top]", number(b.sum)}, {"data[low]", number(b.difference)},
		}, append(who(b.Cell, th.Series(thread)), span(": reads → writes", th.Dim)),
			change(th, b.top, b.a, b.sum), change(th, b.low, b.b, b.difference))
		f.byThread(th, stage, thread, threadOf).draw(picture)
	}}
}

func groupsStep(s *scene, f flow) step {
	size := f.job.GroupSize
	groups := f.n() / 2 / size
	group := s.row("group", groups, 0)
	text := fmt.Sprintf("Now the colours are *groups* of %d threads. Up to stage %d, a group needs only its own rows. ", size, log2(size)+1)
	return step{
		text: text + choose(groups > 1, "To wait for another group's rows takes a new launch.", "That is every stage: one group holds the whole FFT."),
		more: "Groups cannot wait for each other within a launch, because a GPU runs as many as fit and starts the rest when those have ended.",
		try:  "*g* for a different size of group. When do the colours first mix?",
		draw: func(c plot.Canvas) {
			th := c.Theme
			d := f.byThread(th, noFocus, -1, groupOf)
			d.keep = 2*size*group + size
			// A wire has the colour of the group whose value it carries.
			d.wire = func(stage, from, to int) (theme.Style, bool) {
				if stage == 0 {
					return th.Border, false
				}
				writer, lit := f.stages[max(stage-1, 1)].Cells[from].Group, f.stages[stage].Cells[to].Group == group
				return th.Fade(writer, choose(lit, 1, 0.4)), lit
			}
			d.label = func(column, row int) plot.Span {
				if column < 2 {
					return plot.Span{}
				}
				writer := f.stages[column-1].Cells[row].Group
				return span(fmt.Sprint("g", writer), choose(writer == group, th.Series(writer).Strong().On(th.Selected), th.Series(writer)))
			}
			d.draw(c)
		},
	}
}

func barrierStep(s *scene, f flow) step {
	thread := s.row("thread", f.n()/2, 1)
	return step{
		text: fmt.Sprintf("Stages that stay within a group can share one launch, in its own fast memory. "+
			"At each *barrier* ┇ a thread waits for its group. That is %d launches ║, not %d.",
			f.stages[len(f.stages)-1].Launch+1, len(f.stages)),
		more: "The *tile* is that memory, and *LOCAL_ID* is a thread's number in its group. A barrier costs far less than a launch. " +
			"Stages that cross groups still use the earlier kernel.",
		try: "*g* for larger groups, and watch launches turn into barriers.",
		draw: func(c plot.Canvas) {
			th := c.Theme
			b := f.butterfly(1, thread)
			picture := besideListing(c, f.stages[1], nil, who(b.Cell, th.Series(b.Group)))
			f.byThread(th, noFocus, thread, groupOf).draw(picture)
		},
	}
}

func raceStep(s *scene, f flow) step {
	late := s.row("late thread", f.n()/2, 1)
	right, raced := twin.Race(f.job, twin.Slip{}), flow{f.job, twin.Race(f.job, twin.Slip{Stage: 1, Thread: late})}
	wrong := func(stage, row int) bool {
		return cmplx.Abs(double(raced.stages[stage].Cells[row].Value-right[stage].Cells[row].Value)) > 1e-5
	}
	// Of the late thread's two rows, it goes on with one itself; another thread needs the other.
	first, last, spoilt := f.butterfly(1, late), len(f.stages)-1, 0
	stale := choose(f.stages[2].Cells[first.top].Thread == late, first.low, first.top)
	for row := range f.n() {
		spoilt += choose(wrong(last, row), 1, 0)
	}
	harm := fmt.Sprintf("%d of %d bins are wrong, and nothing warns you.", spoilt, f.n())
	if spoilt == 0 {
		harm = "it does no harm here, by sheer luck."
	}
	return step{
		text: fmt.Sprintf("With no barrier after stage 1, thread %d may read row %d before thread %d has written it. "+
			"That is a *race*: %s", f.stages[2].Cells[stale].Thread, stale, late, harm),
		more: fmt.Sprintf("It got the old %s in place of %s. On a real GPU the threads often happen to keep step, so such a kernel can pass every test and fail on another machine.",
			number(f.value(1, stale)), number(f.value(2, stale))),
		try:    "↑↓ to choose who is late. Are the same bins always spoilt?",
		origin: origin{"simulated on the CPU: a real race would differ from run to run", true},
		draw: func(c plot.Canvas) {
			th := c.Theme
			picture, panel := beside(c, 30)
			d := raced.byThread(th, noFocus, late, groupOf)
			d.skipped = 2
			d.wire = func(stage, from, to int) (theme.Style, bool) {
				switch {
				case stage == 1 && f.stages[1].Cells[to].Thread == late:
					return th.Marker, true
				case stage == 2 && from == stale, stage > 2 && wrong(stage-1, from):
					return th.Bad, true
				}
				return th.Border, false
			}
			d.label = func(column, row int) plot.Span {
				switch {
				case column == 2 && row == stale:
					return span("late", th.Marker.Strong().On(th.Selected))
				case column < 2:
					return plot.Span{}
				case wrong(column-1, row):
					return span("✗", th.Bad.Strong())
				}
				return span(choose(column == 2, "────", "─"), th.Border)
			}
			d.draw(picture).eachRow(panel, "should be", "we get  ", func(row int) (a, b plot.Span) {
				return span(number(right[last].Cells[row].Value), th.Text),
					span(number(raced.value(last+1, row))+choose(wrong(last, row), " ✗", " ✓"), choose(wrong(last, row), th.Bad, th.Good))
			})
		},
	}
}
