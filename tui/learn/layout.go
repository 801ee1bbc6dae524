package learn

import (
	"fmt"
	"slices"

	"github.com/spectrum/spectrum/tui/plot"
)

// A layout places a diagram's parts on a canvas.
type layout struct {
	plot.Canvas
	labels      [][]plot.Span // by column; nil where there is no room for them
	columns     []int         // where each column of labels starts
	from, to    []int         // the first and last cell of each stage's wires
	left, right int           // where the names of the inputs and of the outputs start

	rows       int
	top, pitch int  // the y of row 0, which scrolling makes negative, and the step to the next
	heading    int  // the y of the headings: on the top wire, if the wires take every row
	scrolled   bool // the canvas lacks the diagram's first and last rows, for headings and a hint
}

func (l layout) y(row int) int { return l.top + row*l.pitch }

// The widths of a stage's wires.
const (
	foldedWire = 2
	leastWire  = 4 // that shows crossings
	usualWire  = 7
	mostWire   = 26
)

// focusWire returns the width that the stage in focus needs to be read.
func (d diagram) focusWire() int {
	return min(8+d.reach(d.focus), 14) + choose(d.twiddles, twiddleWidth+1, 0)
}

func (d diagram) layOut(c plot.Canvas) layout {
	const mostPitch = 4
	n := d.rows()
	// The headings give up their row only if that buys a gap between the wires.
	l := layout{Canvas: c, rows: n, pitch: max(min((c.H-2)/(n-1), mostPitch), min((c.H-1)/(n-1), 2), 1)}
	height := (n-1)*l.pitch + 1
	l.top, l.scrolled = (c.H-height+1)/2, height > c.H
	l.heading = max(l.top-1, 0)
	if l.scrolled {
		l.Canvas, l.top = c.Inset(0, 1), -window(n, c.H-2, d.keep)
	}

	names := len(fmt.Sprint(n-1)) + 2
	widths, room := d.fitLabels(&l, c.W-2*names)
	wires := d.shareOut(room)
	for _, w := range wires {
		room -= w
	}
	l.left = max(room/2, 0)
	x := l.left + names
	for column, w := range widths {
		l.columns = append(l.columns, x+choose(d.syncs, 0, 1))
		if x += w; column < len(wires) {
			l.from, l.to = append(l.from, x), append(l.to, x+wires[column]-1)
			x += wires[column]
		}
	}
	l.right = x
	return l
}

// fitLabels fills in the labels that fit in a width, and returns the room that
// each column takes and what is left for wires. Those furthest from the focus give
// way first; with no focus, the earliest do.
func (d diagram) fitLabels(l *layout, width int) (widths []int, room int) {
	count := len(d.stages)
	// A column is at least a gap between two stages, or the line of a launch.
	widths, room = make([]int, count+1), width
	for column := range widths {
		labels, widest := make([]plot.Span, l.rows), 0
		for row := range labels {
			labels[row] = d.label(column, row)
			widest = max(widest, plot.Width(labels[row].Text))
		}
		widths[column] = widest + choose(widest > 0 && !d.syncs, 2, 1)
		l.labels, room = append(l.labels, labels), room-widths[column]
	}
	wanted := choose(d.syncs, leastWire, usualWire) * count
	focus := count
	if d.focus != noFocus {
		focus, wanted = d.focus, d.focusWire()+(leastWire+1)*(count-1)
	}
	for distance := count; distance > 0; distance-- {
		for _, column := range []int{focus - distance, focus + 1 + distance} {
			if column >= 0 && column <= count && room < wanted {
				room += widths[column] - 1
				widths[column], l.labels[column] = 1, nil
			}
		}
	}
	return widths, room
}

// shareOut divides room among the stages' wires. The focus gets its share first,
// and later stages more than earlier ones, since their wires cross more rows.
func (d diagram) shareOut(room int) []int {
	wires := make([]int, len(d.stages))
	for stage := range wires {
		wires[stage] = foldedWire
		room -= foldedWire
	}
	grow := func(stage, limit int) {
		if room > 0 && wires[stage] < limit {
			wires[stage]++
			room--
		}
	}
	for d.focus != noFocus && room > 0 && wires[d.focus] < d.focusWire() {
		grow(d.focus, mostWire)
	}
	for size := foldedWire; size <= mostWire; size++ {
		for stage := range slices.Backward(wires) {
			grow(stage, min(size+choose(size > usualWire, d.reach(stage)/2, 0)+choose(stage == d.focus, usualWire, 0), mostWire))
		}
	}
	return wires
}

// eachRow writes two columns on a panel as tall as the diagram, level with its rows.
func (l layout) eachRow(panel plot.Canvas, first, second string, cells func(row int) (a, b plot.Span)) {
	left, right := panel.SplitLeft(panel.W/2 - 1)
	if l.scrolled || l.heading < l.top {
		left.Right(l.heading, span(first, l.Theme.Dim))
		right.Right(l.heading, span(second, l.Theme.Dim))
	}
	margin := choose(l.scrolled, 1, 0)
	for row := range l.rows {
		a, b := cells(row)
		left.Inset(0, margin).Right(l.y(row), a)
		right.Inset(0, margin).Right(l.y(row), b)
	}
}
