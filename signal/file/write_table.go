package file

import (
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spectrum/spectrum/signal"
)

// writeTable writes a row of names, and then each frame after its time, or after
// its index when the rate is unknown.
func writeTable(ctx context.Context, w io.Writer, separator byte, src signal.Source) error {
	info := src.Info()
	header := csv.NewWriter(w)
	header.Comma = rune(separator)
	if err := header.WriteAll([][]string{columnNames(info)}); err != nil {
		return err
	}
	var text []byte
	var index int
	return eachBlock(ctx, src, func(values []float64) error {
		text = text[:0]
		for frame := range slices.Chunk(values, info.Format.Width()) {
			switch {
			case index < len(info.Times):
				text = strconv.AppendFloat(text, info.Times[index], 'g', -1, 64)
			case info.Rate > 0:
				text = strconv.AppendFloat(text, float64(index)/info.Rate, 'g', -1, 64)
			default:
				text = strconv.AppendInt(text, int64(index), 10)
			}
			for _, value := range frame {
				text = strconv.AppendFloat(append(text, separator), value, 'g', -1, 64)
			}
			text = append(text, '\n')
			index++
		}
		_, err := w.Write(text)
		return err
	})
}

func columnNames(info signal.Info) []string {
	names, parts := []string{"time (s)"}, []string{""}
	if info.Rate == 0 {
		names[0] = "sample"
	}
	if info.Format.Complex {
		parts = []string{" I", " Q"}
	}
	for _, c := range info.Channels {
		for _, part := range parts {
			name := c.Name + part
			if c.Unit != "" {
				name += " (" + c.Unit + ")"
			}
			if strings.IndexAny(name, "=+-@\t\r") == 0 { // a spreadsheet would run it as a formula
				name = "'" + name
			}
			names = append(names, name)
		}
	}
	return names
}
