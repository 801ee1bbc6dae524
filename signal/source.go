package signal

import (
	"context"
	"errors"
	"io"
)

// A Source is a signal that can be read: a file, a generator, a pipe.
// Its methods are safe for concurrent use.
type Source interface {
	// Info describes the signal. Format and Channels never change. A source
	// that learns as it reads (a pipe, a long table, a cut-off file) refines
	// the other fields once a reader has reached the end, so ask again then.
	Info() Info

	// Frames returns the frames from index first on, packed in Info().Format.
	// The stream ends on a frame boundary, but one Read may end anywhere.
	// Readers are independent of each other, and fail once ctx is done.
	//
	// In a floating-point encoding NaN marks a missing sample.
	Frames(ctx context.Context, first int64) (io.ReadCloser, error)

	// Close releases the source.
	Close() error
}

// ErrConsumed is returned by a second call of Frames on a stream.
var ErrConsumed = errors.New("a stream can be read only once")

// UnknownLength is Info.Frames until the end of a source has been seen.
const UnknownLength = -1

// Info is what is known about a [Source]. Its strings may come from the user's
// files, so whoever prints them must escape control characters.
type Info struct {
	Name     string // as the user named the source
	Kind     string // such as "WAV, 16-bit PCM"
	Format   Format
	Channels []Channel

	Frames int64   // or UnknownLength
	Rate   float64 // frames per second; 0 when unknown, the mean rate when uneven
	Centre float64 // the frequency in Hz that IQ data was tuned to, or 0

	// Times holds each frame's time in seconds after the first frame, ascending,
	// when the frames are unevenly spaced. It is nil for even ones.
	Times []float64

	FullScale bool // values are fractions of full scale, so levels are in dBFS
	Audio     bool // the signal is sound, so frequencies have note names
	Stream    bool // Frames can be called only once
	Seekable  bool // Frames starts anywhere without reading what comes before

	Inferences []string // each thing that was worked out rather than stated
	Warnings   []string
}

// A Channel names one signal of a source.
type Channel struct {
	Name string
	Unit string // such as "V"; empty when unknown
}
