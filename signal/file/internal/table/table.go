// Package table reads signals from text tables.
package table

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"strconv"
	"strings"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file/internal/input"
)

// Options overrides the guesses about a table.
type Options struct {
	Rate       float64
	Channels   []string
	TimeColumn string
	Progress   func(done, total int64)
}

// IsText reports whether head could be the start of a table.
func IsText(head []byte) bool { return !bytes.Contains(head, []byte{0}) }

// Open reads a plain table: an optional row of names, then rows of numbers.
func Open(ctx context.Context, in *input.Input, _ Options) (signal.Source, error) {
	defer in.Close()
	rows, err := csv.NewReader(in.From(ctx, 0)).ReadAll()
	if err != nil || len(rows) < 3 {
		return nil, errors.Join(err, errors.New("not a table"))
	}
	skip := 0
	if strings.HasPrefix(strings.ToLower(rows[0][0]), "time") {
		skip = 1
	}
	info := signal.Info{Kind: "table", Format: signal.PCM(signal.F64, len(rows[0])-skip)}
	if _, err := strconv.ParseFloat(rows[0][0], 64); err != nil {
		rows = rows[1:]
	}
	var times, values []float64
	for _, row := range rows {
		for i, cell := range row {
			x, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				return nil, err
			}
			if i < skip {
				times = append(times, x)
			} else {
				values = append(values, x)
			}
		}
	}
	if n := len(times) - 1; n > 0 {
		info.Rate = float64(n) / (times[n] - times[0])
	}
	return signal.FromFrames(info, raw.Bytes(values)), nil
}
