package export

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal/file"
)

// A table is columns, which may differ in length.
type table []column

// A column holds numbers, where NaN is an empty cell, or else words.
type column struct {
	name   string
	rows   int
	number func(row int) float64
	word   func(row int) string
}

func numbers(name string, values []float64) column {
	return column{name: name, rows: len(values), number: func(row int) float64 { return values[row] }}
}

// withUnit returns a heading such as "ch1 (V)".
func withUnit(name, unit string) string {
	if unit == "" {
		return name
	}
	return name + " (" + unit + ")"
}

func (t table) rows() int {
	return slices.MaxFunc(t, func(a, b column) int { return a.rows - b.rows }).rows
}

func (c column) cell(row int) string {
	if row >= c.rows {
		return ""
	}
	if c.word != nil {
		return text.Cell(c.word(row))
	}
	if v := c.number(row); !math.IsNaN(v) {
		format := byte('g')
		if size := math.Abs(v); size >= 1 && size < 1e15 {
			format = 'f'
		}
		return strconv.FormatFloat(v, format, -1, 64)
	}
	return ""
}

func (t table) writeCSV(w io.Writer) error {
	out, cells := csv.NewWriter(w), make([]string, len(t))
	for i, c := range t {
		cells[i] = text.Cell(c.name)
	}
	err := out.Write(cells)
	for row, rows := 0, t.rows(); row < rows && err == nil; row++ {
		for i, c := range t {
			cells[i] = c.cell(row)
		}
		err = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// writeNPY writes the columns of numbers as one float64 matrix. They must be of one length.
func (t table) writeNPY(w io.Writer) error {
	t = slices.DeleteFunc(t, func(c column) bool { return c.word != nil })
	rows := t.rows()
	values := make([]float64, rows*len(t))
	for i, c := range t {
		for row := range rows {
			values[row*len(t)+i] = c.number(row)
		}
	}
	return file.WriteNPY(w, []int{rows, len(t)}, values)
}
