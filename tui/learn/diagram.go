package learn

import (
	"fmt"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A diagram is the wiring of a traced FFT. Data flows from left to right: stage s
// leads from column s to column s+1, and stage 0 is the bit reversal. Every wire
// is a read that a thread reported.
type diagram struct {
	stages []signal.Stage
	focus  int // the stage that gets room first, or noFocus
	keep   int // the row to keep in view

	label func(column, row int) plot.Span
	// wire styles one read. Lit wires are heavier, and lie on top.
	wire func(stage, from, to int) (style theme.Style, lit bool)

	twiddles bool // write the factors on the wires, where there is room
	syncs    bool // draw launches and barriers
	skipped  int  // the stage before which a barrier is missing, if not 0
}

const noFocus = -2

// A layout places a diagram's parts on a canvas.
type layout struct {
	plot.Canvas
	labels     [][]plot.Span // by column; nil where there is no room for them
	columns    []int         // where each column of labels starts
	from, to   []int         // the first and last cell of each stage's wires
	rows       int
	top, pitch int  // the y of row 0, which scrolling makes negative, and the step to the next
	heading    int  // the y of the headings: on the top wire, if the wires take every row
	scrolled   bool // the canvas lacks the diagram's first and last rows, for headings and a hint
}

func (l layout) y(row int) int { return l.top + row*l.pitch }

func (d diagram) rows() int { return len(d.stages[0].Cells) }

// nameWidth is the room for x0 at the left, or X0 at the right.
func (d diagram) nameWidth() int { return len(fmt.Sprint(d.rows()-1)) + 2 }

func (d diagram) layOut(c plot.Canvas) layout {
	const mostPitch, mostWire = 4, 26
	n, count := d.rows(), len(d.stages)
	l := layout{Canvas: c, rows: n, pitch: max(min((c.H-1)/(n-1), mostPitch), 1)}
	height := (n-1)*l.pitch + 1
	l.top, l.scrolled = (c.H-height+1)/2, height > c.H
	l.heading = max(l.top-1, 0)
	if l.scrolled {
		l.Canvas, l.top = c.Inset(0, 1), -window(n, c.H-2, d.keep)
	}

	widths := make([]int, count+1)
	for column := range widths {
		labels := make([]plot.Span, n)
		for row := range labels {
			labels[row] = d.label(column, row)
			widths[column] = max(widths[column], plot.Width(labels[row].Text))
		}
		l.labels = append(l.labels, labels)
	}
	gap := choose(d.syncs, 1, 0) // for the line of a launch or a barrier
	free := func() int {
		room := c.W - 2*d.nameWidth() - count*gap
		for _, w := range widths {
			room -= w + choose(w > 0 && !d.syncs, 2, 0)
		}
		return room
	}
	// Labels give way to wires, starting with those furthest from the focus.
	focus, leastWire := choose(d.focus == noFocus, count, d.focus), choose(d.syncs, 3, 6)
	for distance := count; distance > 0; distance-- {
		for _, column := range []int{focus - distance, focus + 1 + distance} {
			if column >= 0 && column < len(widths) && column != count+choose(d.focus == noFocus, 0, 1) && free() < leastWire*count {
				widths[column], l.labels[column] = 0, nil
			}
		}
	}
	room := min(free(), mostWire*count)
	extra := choose(d.focus == noFocus || room >= 10*count, 0, max(min(room-3*count, 8), 0))
	x := d.nameWidth() + (free()-room)/2
	for column, w := range widths {
		pad := choose(w > 0 && !d.syncs, 1, 0)
		l.columns = append(l.columns, x+pad)
		if x += w + 2*pad; column == count {
			l.columns = append(l.columns, x)
			break
		}
		wire := max((room-extra+column)/count, 2) + choose(column == d.focus, extra, 0)
		l.from, l.to = append(l.from, x+gap), append(l.to, x+gap+wire-1)
		x += gap + wire
	}
	return l
}

func (d diagram) draw(c plot.Canvas) layout {
	l, n, th := d.layOut(c), d.rows(), c.Theme
	for stage := range d.stages {
		d.drawStage(l, stage)
	}
	for row := range n {
		name := fmt.Sprint(row)
		l.Text(l.columns[0]-d.nameWidth()-choose(l.labels[0] != nil && !d.syncs && l.labels[0][0].Text != "", 1, 0), l.y(row), "x"+name, th.Dim)
		l.Text(l.columns[len(l.labels)]+1, l.y(row), "X"+name, th.Dim)
		for column, labels := range l.labels {
			if labels != nil {
				l.Spans(l.columns[column], l.y(row), labels[row])
			}
		}
	}
	headings := c.Sub(0, l.heading, c.W, 1)
	for stage := range d.stages {
		d.drawHeading(headings, l, stage)
	}
	if l.scrolled {
		c.Centre(c.H-1, span(fmt.Sprintf("rows %d to %d of %d: ↑↓ scrolls", -l.top, l.H-l.top-1, n), th.Dim))
	}
	return l
}

// eachRow writes two columns on a panel as tall as the diagram, level with its rows.
func (l layout) eachRow(panel plot.Canvas, first, second string, cells func(row int) (a, b plot.Span)) {
	left, right := panel.SplitLeft(panel.W/2 - 2)
	rows := choose(l.scrolled, 1, 0)
	for row := range l.rows {
		a, b := cells(row)
		left.Inset(0, rows).Right(l.y(row), a)
		right.Inset(0, rows).Right(l.y(row), b)
	}
	// With no row of their own, the headings go under the first row, if there is a gap.
	if y := choose(l.scrolled || l.heading < l.top, l.heading, 1); y == l.heading || l.pitch > 1 {
		left.Right(y, span(first, l.Theme.Dim))
		right.Right(y, span(second+"  ", l.Theme.Dim))
	}
}

func (d diagram) drawHeading(c plot.Canvas, l layout, stage int) {
	names := []string{fmt.Sprint("stage ", stage), fmt.Sprint("s", stage)}
	if stage == 0 {
		names = []string{"bit reversal", "reorder", "rev"}
	}
	room := c.Sub(l.from[stage], 0, l.to[stage]-l.from[stage]+1, 1)
	for _, name := range names {
		if len(name) <= room.W {
			room.Centre(0, span(name, choose(stage == d.focus, c.Theme.Title, c.Theme.Dim)))
			return
		}
	}
}

// twiddleWidth is the room for a factor such as w¹², before the wires cross.
const twiddleWidth = 4

func (d diagram) drawStage(l layout, stage int) {
	th, cells := l.Theme, d.stages[stage].Cells
	left, right := l.from[stage], l.to[stage]
	factors := d.twiddles && stage > 0 && right-left >= 2*twiddleWidth
	x0, x1 := 2*(left+choose(factors, twiddleWidth, 0)), 2*right+1-choose(factors, 2, 0)
	eachWire := func(do func(from, to int, style theme.Style, lit bool)) {
		for to, cell := range cells {
			for i, from := range cell.Reads {
				if i == 0 || from != cell.Reads[0] {
					style, lit := d.wire(stage, from, to)
					do(from, to, style, lit)
				}
			}
		}
	}
	slant := func(from, to int) (int, int, int, int) {
		down := choose(from < to, 1, 0) // the dot on the side of the wire that the line leaves by
		return x0, 4*l.y(from) + 1 + down, x1, 4*l.y(to) + 2 - down
	}
	for _, onTop := range []bool{false, true} {
		eachWire(func(from, to int, style theme.Style, lit bool) {
			switch {
			case lit != onTop:
			case from == to:
				l.Sub(left, l.y(to), right-left+1, 1).Fill(choose(lit, '━', '─'), style)
			case lit:
				xa, ya, xb, yb := slant(from, to)
				clearLine(l.Canvas, xa, ya, xb, yb)
			}
		})
		eachWire(func(from, to int, style theme.Style, lit bool) {
			if lit == onTop && from != to {
				xa, ya, xb, yb := slant(from, to)
				l.Dots().Line(xa, ya, xb, yb, style)
			}
		})
	}
	for to, cell := range cells {
		if factors && to == cell.Reads[1] {
			style, lit := d.wire(stage, to, to)
			l.Text(left+1, l.y(to), power(exponent(cell, len(cells))), choose(lit, th.Marker, choose(stage <= d.focus, th.Dim, style)))
			l.Set(right, l.y(to), '−', choose(lit, th.Marker, choose(stage <= d.focus, th.Dim, style)))
		}
	}
	if d.syncs {
		line := l.Sub(left-1, l.top, 1, l.y(len(cells)-1)-l.top+1)
		switch {
		case stage == 0 || d.stages[stage].Launch != d.stages[stage-1].Launch:
			line.Fill('║', th.Dim)
		case stage != d.skipped:
			line.Fill('┇', th.Marker)
		}
	}
}

// exponent returns the m of the twiddle wᵐ in the butterfly that wrote a cell,
// where w is one n-th of a turn.
func exponent(cell signal.Cell, n int) int {
	span := cell.Reads[1] - cell.Reads[0]
	return cell.Reads[0] % span * n / (2 * span)
}
