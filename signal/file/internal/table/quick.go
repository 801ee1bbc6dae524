package table

import (
	"math"
	"slices"
)

// An action is what the quick parser does with one cell.
type action byte

const (
	passOver    action = iota // any text without quotes
	passNumber                // a time that is not wanted
	expectEmpty               // a dormant column
	readSample
	readTime
	readStamp
)

// A step is the quick parser's work on one column.
type step struct {
	action action
	mark   byte
	slot   int
}

// quickSteps returns how to read a row of bare numbers, or nil if this table's
// rows all need the general parser.
func (p pass) quickSteps() []step {
	if n := len(p.axis.parts); n > 1 || n == 1 && !p.axis.isPlain() && p.axis.parts[0].unit != 0 {
		return nil
	}
	var steps []step
	for _, c := range p.columns {
		s := step{mark: c.mark, slot: c.slot}
		if s.mark == p.separator { // such numbers are quoted
			s.mark = noSeparator
		}
		switch {
		case c.role == channel:
			s.action = readSample
		case c.role == dormant:
			s.action = expectEmpty
		case c.role != timeStamp:
		case !p.axis.isPlain():
			s.action = readStamp
		case p.stamps:
			s.action = readTime
		default:
			s.action = passNumber
		}
		steps = append(steps, s)
	}
	// Rows often stop before their empty last columns.
	for steps[len(steps)-1].action == expectEmpty {
		steps = steps[:len(steps)-1]
	}
	return steps
}

// quickRows reads rows from b.text[i:] for as long as they hold nothing but what
// steps expects. It returns the start of the first row that it did not read.
func (p pass) quickRows(b *block, steps []step, i int) int {
	text, width := b.text[:len(b.text)+padding], len(p.channels)
	values, stamps, rows := b.values, b.stamps, 0
	for i < len(b.text) {
		values = slices.Grow(values, width)
		t, next := p.quickRow(values[len(values):len(values)+width], steps, text, i)
		if next < 0 {
			break
		}
		if p.stamps {
			stamps = append(stamps, t)
		}
		values, rows, i = values[:len(values)+width], rows+1, afterLineEnd(b.text, next)
	}
	if b.values, b.stamps, b.rows = values, stamps, b.rows+rows; rows > 0 {
		b.solid = b.rows
	}
	return i
}

// quickRow reads one row into frame. It returns the row's time and the index of
// its line end, or -1.
func (p pass) quickRow(frame []float64, steps []step, text []byte, i int) (t float64, end int) {
	separator := p.separator
	for k, s := range steps {
		if k > 0 {
			if c := text[i]; c != separator && (c != '\t' || separator != blanks) {
				return 0, -1
			}
			i++
		}
		for text[i] == ' ' {
			i++
		}
		if s.action != readSample && s.action != readTime {
			if t, i = p.quickText(s.action, text, i, t); i < 0 {
				return 0, -1
			}
			continue
		}
		var d decimal
		if d, i = scanDecimal(text, i, s.mark); i < 0 || d.exponent > 280 {
			return 0, -1
		}
		switch {
		case s.action == readSample:
			frame[s.slot] = d.float()
		case p.axis.origin == 0:
			t = d.float()
		default:
			t = d.instant().since(p.axis.origin)
		}
	}
	for text[i] == separator || text[i] == ' ' {
		i++
	}
	if !isLineEnd(text[i]) {
		return 0, -1
	}
	return t, i
}

// quickText steps over a cell that is not read as a number. It returns the row's
// time, which a stamp changes, and the cell's end or -1.
func (p pass) quickText(a action, text []byte, i int, t float64) (float64, int) {
	start := i
	if c := text[i]; c == '"' || c == '#' || c == '%' || c == '/' {
		return 0, -1
	}
	if a == passNumber {
		for c := text[i]; c-'+' <= '9'-'+' && c != p.separator || c|0x20 == 'e'; c = text[i] {
			i++
		}
		if i == start || !isDigit(text[i-1]) {
			return 0, -1
		}
		return t, i
	}
	for !endsCell(text[i], p.separator) {
		i++
	}
	switch {
	case a == expectEmpty && i > start, a == passOver && p.preambleKeys != nil && start < i && !isDigit(text[i-1]) && p.preambleKeys[string(text[start:i])]:
		return 0, -1
	case a == readStamp:
		s, ok := parseStamp(text[start:i], p.axis.dayFirst)
		if !ok {
			return math.NaN(), -1
		}
		return s.since(p.axis.origin), i
	}
	return t, i
}
