package plot

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// gap is how many unchanged cells cost about as much as a jump of the cursor.
const gap = 8

// AppendChanges appends what takes a terminal that shows old at its top left to
// one that shows c. If their sizes differ, as with a zero old, it draws all of c.
func (c Canvas) AppendChanges(b []byte, old Canvas) []byte {
	for y := range c.H {
		row, resized := c.row(y), old.W != c.W || old.H != c.H
		if !resized && slices.Equal(row, old.row(y)) && slices.Equal(c.grid.clusters, old.grid.clusters) {
			continue
		}
		if resized || !simple(row) || !simple(old.row(y)) {
			b = append(append(b, ansi.CursorPosition(1, y+1)...), ansi.EraseLineRight...)
			b = c.appendRow(b, y)
			continue
		}
		was := old.row(y)
		for x := 0; x < c.W; x++ {
			if row[x] == was[x] {
				continue
			}
			first, last := x, x
			for ; x < c.W && x-last <= gap; x++ {
				if row[x] != was[x] {
					last = x
				}
			}
			b = c.appendCells(append(b, ansi.CursorPosition(first+1, y+1)...), row[first:last+1])
			x = last
		}
	}
	return b
}

// simple reports whether every terminal agrees on the columns of a row's cells.
func simple(row []cell) bool {
	return !slices.ContainsFunc(row, func(c cell) bool { return c.char == covered || c.char >= firstCluster })
}
