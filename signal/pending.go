package signal

import (
	"context"
	"errors"
)

var errPending = errors.New("not implemented")

// Statistics describe the values of one channel as stored. For IQ, RMS and Peak
// are of the magnitude, and the rest of the real part.
type Statistics struct {
	Channel
	Samples  int64   // how many are present
	Missing  int64   // how many are NaN or infinite
	Mean     float64 // the DC level
	RMS      float64 // mean included
	ACRMS    float64 // mean removed
	Min, Max float64
	Peak     float64 // the greatest magnitude
	Crest    float64 // Peak over RMS
}

// Summarize reads all of src and returns the statistics of each channel.
func Summarize(ctx context.Context, src Source, progress func(Progress)) ([]Statistics, error) {
	return nil, errPending
}

// An Envelope is a waveform reduced to columns.
type Envelope struct {
	Time     Range // what the columns divide evenly
	Frames   int64
	Columns  int // as asked, or one per frame if there are fewer frames
	Channels []Extremes
}

// Extremes hold the least and greatest value in each column, or NaN for none.
type Extremes struct {
	Channel
	Min, Max   []float64 // of the real part
	MinQ, MaxQ []float64 // of the imaginary part, or nil
}

// NewEnvelope reduces a time range of src to at most that many columns.
func NewEnvelope(ctx context.Context, src Source, time Range, columns int) (*Envelope, error) {
	return nil, errPending
}
