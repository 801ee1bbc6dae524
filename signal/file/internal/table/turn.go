package table

import (
	"bytes"
	"slices"
)

// turnRows returns a table that has one line, or a few long lines of numbers, with
// those lines as its columns. For any other it returns nil.
func turnRows(head []byte, whole bool) []byte {
	const mostLines, leastCells = 16, 64
	lines := slices.DeleteFunc(splitLines(head, 2*mostLines+2), isBlank)
	if len(lines) == 0 || len(lines) > mostLines || !whole && (len(lines) > 1 || len(lines[0]) < len(bytes.TrimSpace(head))) {
		return nil
	}
	separator, _ := chooseSeparator(lines)
	if separator == noSeparator {
		return nil
	}
	rows := make([][][]byte, len(lines))
	for i, line := range lines {
		if separator == blanks {
			rows[i] = bytes.Fields(line)
		} else {
			rows[i] = bytes.Split(bytes.TrimRight(line, "\r\n"), []byte{separator})
		}
		// Only the first cell of a line may be a name.
		if n := len(rows[i]); len(lines) > 1 && (n != len(rows[0]) || n < max(leastCells, 8*len(lines)) || !classify(bytes.Trim(rows[i][1], ` "`)).isValue()) {
			return nil
		}
	}
	turned := make([]byte, 0, len(head)+len(rows[0]))
	for j := range rows[0] {
		for _, cells := range rows {
			turned = append(append(turned, cells[j]...), '\t')
		}
		turned[len(turned)-1] = '\n'
	}
	return turned
}
