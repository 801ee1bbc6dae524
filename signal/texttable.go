package signal

import (
	"bytes"
	"math/rand/v2"
	"strconv"
)

// A TextTable is rows of Width bytes each, one after another. Short rows are padded with zero bytes.
type TextTable struct {
	Width int
	Text  []byte
}

// NewTextTable returns a table that is as wide as the longest of the rows.
func NewTextTable(rows []string) TextTable {
	t := TextTable{Width: 1}
	for _, row := range rows {
		t.Width = max(t.Width, len(row))
	}
	t.Text = make([]byte, len(rows)*t.Width)
	for i, row := range rows {
		copy(t.Text[i*t.Width:], row)
	}
	return t
}

// Rows returns the number of rows.
func (t TextTable) Rows() int { return len(t.Text) / max(t.Width, 1) }

// Row returns the text of a row, without its padding.
func (t TextTable) Row(i int) string {
	return string(bytes.TrimRight(t.Text[i*t.Width:][:t.Width], "\x00"))
}

// SamplePhrase is in about one row in eight of a [SampleTable].
const SamplePhrase = "chirp"

// SampleTable returns a made-up catalogue of recordings, with rows such as
// "Faint Chirp at 4410 Hz, north bridge". A seed always gives the same rows.
func SampleTable(rows int, seed uint64) TextTable {
	const width = 48
	qualities := []string{"Faint ", "Loud ", "Steady ", "Drifting ", "Clipped ", "Noisy ", "Brief ", "Pulsed "}
	sounds := []string{"Chirp", "Hum", "Whistle", "Beacon", "Rumble", "Echo", "Carrier", "Click"}
	sides := []string{"north ", "south ", "east ", "west ", "upper ", "lower ", "old ", "new "}
	places := []string{"bridge", "harbour", "turbine", "mast", "tunnel", "studio", "pump", "forest"}
	random := rand.New(rand.NewPCG(seed, 0))
	one := func(words []string) string { return words[random.IntN(len(words))] }

	t := TextTable{width, make([]byte, max(rows, 0)*width)}
	for i := range rows {
		row := t.Text[i*width : i*width : (i+1)*width]
		row = append(append(append(row, one(qualities)...), one(sounds)...), " at "...)
		row = append(strconv.AppendInt(row, 20+random.Int64N(19980), 10), " Hz, "...)
		_ = append(append(row, one(sides)...), one(places)...)
	}
	return t
}
