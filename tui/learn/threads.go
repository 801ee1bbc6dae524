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
		{"Launch 1: bit reversal", withGroups(signal.FFTByLaunches, reversalLaunchStep)},
	}
	for stage := 1; stage <= log2(c.points); stage++ {
		pages = append(pages, page{fmt.Sprintf("Launch %d: stage %d", stage+1, stage),
			withGroups(signal.FFTByLaunches, func(s *scene, f flow) step { return stageLaunchStep(s, f, stage) })})
	}
	return append(pages,
		page{"Who waits for whom", withGroups(signal.FFTByLaunches, groupsStep)},
		page{"Barriers", withGroups(signal.FFTByBarriers, barrierStep)},
		page{"A barrier left out", withGroups(signal.FFTByBarriers, raceStep)})
}

func withGroups(program signal.Program, build func(*scene, flow) step) func(*scene) step {
	return func(s *scene) step {
		st := withFlow(program, build)(s)
		s.offer("g", "group", "2, 4 or 8 threads in a group", func() { s.group = choose(2*s.group > min(s.points/2, 8), 2, 2*s.group) })
		return st
	}
}

// byThread returns the diagram with each value tagged by the thread that wrote it.
// In the stage of the focus, or in all if there is none, colours gives each cell's colour.
func (f flow) byThread(th *theme.Theme, focus, thread int, colour func(signal.Cell) int) diagram {
	look := func(stage, row int) (theme.Style, bool) {
		cell := f.stages[stage].Cells[row]
		switch {
		case focus != noFocus && stage != focus:
			return choose(stage < focus, th.Border, th.Grid), false
		case stage == 0 && focus == noFocus:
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
			if column == 0 || column == 1 && focus != 0 {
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

func reversalLaunchStep(s *scene, f flow) step {
	thread := s.row("thread", f.n(), 1)
	cell := f.stages[0].Cells[thread]
	return step{
		text: "Now the FFT of the last lesson, with a colour for each thread. Each ║ starts a launch. " +
			"In the first, thread i (marked *ti*) fetches one sample into row i.",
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
	thread := s.row("thread", f.n()/2, 1)
	b := f.butterfly(stage, thread)
	apart := b.low - b.top
	text := fmt.Sprintf("The same kernel again, now with a *span* of %d rows. It reads what other threads wrote, "+
		"which is safe: a launch starts only when the last has ended.", apart)
	try := "↑↓, and see how each thread finds its two rows from its number."
	switch stage {
	case 1:
		text = fmt.Sprintf("Each stage is a launch of %d threads, *one per butterfly*. A thread reads two rows and writes the same two, "+
			"so all of them can run at once, in any order.", f.n()/2)
	case len(f.stages) - 1:
		text = fmt.Sprintf("The last launch finishes the spectrum. With a core for every thread, the FFT takes just %d steps; "+
			"a million points would take only 21.", len(f.stages))
		try = "n for more points. How many more threads, and how many more launches?"
	}
	return step{text: text, try: try, draw: func(c plot.Canvas) {
		th := c.Theme
		picture := besideListing(c, f.stages[stage], []watch{
			{"uint t ", fmt.Sprint(thread)}, {"uint k", fmt.Sprint(b.top % apart)}, {"uint top", fmt.Sprint(b.top)}, {"uint low", fmt.Sprint(b.low)},
			{"float2 w ", power(b.m)}, {"float2 a", number(b.a)}, {"float2 wb", number(b.wb)},
			{"data[top]", number(b.sum)}, {"data[low]", number(b.difference)},
		}, who(b.Cell, th.Series(thread)),
			[]plot.Span{span("reads  ", th.Dim), span(number(b.a)+" and "+number(b.b), th.Text)},
			[]plot.Span{span("writes ", th.Dim), span(fmt.Sprintf("rows %d and %d", b.top, b.low), th.Text)})
		f.byThread(th, stage, thread, threadOf).draw(picture)
	}}
}

func groupsStep(s *scene, f flow) step {
	size := f.job.GroupSize
	groups := f.n() / 2 / size
	group := s.row("group", groups, 0)
	text := fmt.Sprintf("Now the colours are *threadgroups*, of %d threads each. Up to stage %d, a group needs only rows that it wrote itself. ", size, log2(size)+1)
	return step{
		text: text + choose(groups > 1, "After that it needs other groups' rows, and only a new launch can wait for those.",
			"Here that is every stage, since one group holds the whole FFT."),
		try: "g for a different size of group. When do the colours first mix?",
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
		text: fmt.Sprintf("So a group can copy its rows to its own fast memory, a *tile*, and do several stages in one launch. "+
			"At each *barrier* ┇ its threads wait until all have arrived. That makes %d launches ║ in place of %d.",
			f.stages[len(f.stages)-1].Launch+1, len(f.stages)),
		try: "g for larger groups, and watch launches turn into barriers.",
		draw: func(c plot.Canvas) {
			th := c.Theme
			picture := besideListing(c, f.stages[1], nil)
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
	return step{
		text: fmt.Sprintf("Take out the barrier after stage 1, and let thread %d be late. Thread %d reads row %d too soon, and gets the old %s in place of %s. "+
			"That is a *race*: %d of %d bins are wrong, with no error message, and perhaps not every time.",
			late, f.stages[2].Cells[stale].Thread, stale, number(f.value(1, stale)), number(f.value(2, stale)), spoilt, f.n()),
		try:    "↑↓ to choose who is late. Are the same bins always spoilt?",
		origin: origin{"simulated on the CPU: a real race would differ from run to run", true},
		draw: func(c plot.Canvas) {
			th := c.Theme
			picture, panel := beside(c, 32)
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
			d.draw(picture).eachRow(panel, "should be", "we get", func(row int) (a, b plot.Span) {
				return span(number(right[last].Cells[row].Value), th.Text),
					span(number(raced.value(last+1, row))+choose(wrong(last, row), " ✗", " ✓"), choose(wrong(last, row), th.Bad, th.Good))
			})
		},
	}
}
