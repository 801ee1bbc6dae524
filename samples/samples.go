// Package samples holds a few small signals, each made to show one thing. They
// are built in, so that an installed program offers them too.
package samples

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/signal/file"
)

//go:generate go run ./internal/make

//go:embed *.wav *.csv *.cu8
var files embed.FS

// Prefix starts the name of a sample.
const Prefix = "sample:"

// A Sample is one built-in signal.
type Sample struct {
	Name  string // with [Prefix]
	About string
}

// All lists the samples.
func All() []Sample {
	return []Sample{
		{Prefix + "chord.wav", "an A major chord, each note with its harmonics"},
		{Prefix + "hum.wav", "a tune over faint mains hum at 49.97 Hz"},
		{Prefix + "chirp.wav", "a sweep, a siren and beeps, for the spectrogram"},
		{Prefix + "adc.csv", "a 12-bit converter with partly aliased distortion"},
		{Prefix + "phone.csv", "a 23.4 Hz vibration, logged unevenly with a gap"},
		{Prefix + "radio_433.92M_250k.cu8", "radio IQ: two short bursts, weaker than the noise"},
	}
}

// Open opens a sample by its name in [All].
func Open(ctx context.Context, name string, options file.Options) (*file.Source, error) {
	if !slices.ContainsFunc(All(), func(s Sample) bool { return s.Name == name }) {
		return nil, errors.New(`no such sample: "spectrum samples" lists them`)
	}
	return file.OpenFS(ctx, prefixed{}, name, options)
}

// prefixed holds the files under their names with Prefix.
type prefixed struct{}

func (prefixed) Open(name string) (fs.File, error) {
	return files.Open(strings.TrimPrefix(name, Prefix))
}
