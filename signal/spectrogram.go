package signal

import "context"

// An Axis is a way of spacing frequencies.
type Axis string

// The axes. Log and mel need a real signal.
const (
	Linear Axis = "linear"
	Log    Axis = "log"
	Mel    Axis = "mel"
)

// Axes lists every axis, the default first.
func Axes() []Axis { return []Axis{Linear, Log, Mel} }

// ParseAxis returns the axis of that name.
func ParseAxis(name string) (Axis, error) { return parseName("axis", name, Axes()) }

// SpectrogramSettings steer [NewSpectrogram]. The zero value suits any signal.
type SpectrogramSettings struct {
	Columns, Rows int  // of the picture; 1024 and 512 if 0
	Axis          Axis // Linear if empty

	Size     int      // frames per segment; chosen from the signal if 0
	Window   Window   // Hann if empty
	Overlap  *float64 // half if nil, or more where a short record would leave columns empty
	NoBursts bool     // skip the search for bursts

	Time, Frequency Range
	Progress        func(Progress)
}

// A Spectrogram is the level of each channel against time and frequency.
// Its columns divide Run.Time evenly, and its rows divide Frequency along Axis.
type Spectrogram struct {
	Run
	Columns, Rows int // exactly as asked
	Axis          Axis
	Frequency     Range
	Channels      []Picture
	Bursts        []Burst // of every channel, in order of time
}

// A Picture is the spectrogram of one channel.
type Picture struct {
	Channel

	// DB holds the greatest amplitude in each cell, in [Run.LevelUnit], at
	// [row*Columns+column]. Row 0 has the lowest frequency.
	DB []float32

	// Floor and Top are levels that suit the two ends of a colour bar.
	Floor, Top float64
}

// A Burst is a stretch of time in which some band rises above its usual level.
type Burst struct {
	Channel         int
	Start, Duration float64 // seconds
	Hz              float64 // its centre; for IQ, the signed offset from Info.Centre
	Bandwidth       float64
	DB              float64 // its greatest amplitude, in [Run.LevelUnit]
	Prominence      float64 // decibels above the usual level there
}

// Hz returns the frequency at a height counted in rows: row r spans r to r+1.
func (s *Spectrogram) Hz(row float64) float64 { return 0 }

// Row is the inverse of [Spectrogram.Hz].
func (s *Spectrogram) Row(hz float64) float64 { return 0 }

// Seconds returns the time at a position counted in columns: column c spans c to c+1.
func (s *Spectrogram) Seconds(column float64) float64 {
	return s.Time.From + (s.Time.To-s.Time.From)*column/float64(s.Columns)
}

// NewSpectrogram reads src once, in bounded memory. Every sample contributes.
func NewSpectrogram(ctx context.Context, backend Backend, src Source, settings SpectrogramSettings) (*Spectrogram, error) {
	return nil, errPending
}
