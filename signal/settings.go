package signal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Scale says what the numbers of a spectrum mean.
type Scale string

// The scales.
const (
	Amplitude Scale = "amplitude" // a sine's peak value
	Power     Scale = "power"     // a sine's mean square
	PSD       Scale = "psd"       // mean square per hertz
)

// Scales lists every scale, the default first.
func Scales() []Scale { return []Scale{Amplitude, Power, PSD} }

// An Average says how the power spectra of segments are combined.
type Average string

// The averages.
const (
	Mean    Average = "mean"
	MaxHold Average = "max"
	Median  Average = "median"
)

// Averages lists every average, the default first.
func Averages() []Average { return []Average{Mean, MaxHold, Median} }

// A Range is a stretch of time or frequency. The zero Range is everything, and
// a To of 0 after a positive From leaves the top open. Either end may be infinite.
//
// Times are in seconds from the first frame and frequencies in hertz, as offsets
// from the centre for IQ. With no rate they are in samples and cycles per sample.
type Range struct{ From, To float64 }

// bounds returns the range's ends, with open ones infinite.
func (r Range) bounds() (from, to float64) {
	switch {
	case r == Range{}:
		return math.Inf(-1), math.Inf(1)
	case r.To == 0 && r.From > 0:
		return r.From, math.Inf(1)
	}
	return r.From, r.To
}

// within returns the part of r that lies in limits. It is empty if To <= From.
func (r Range) within(limits Range) Range {
	from, to := r.bounds()
	return Range{max(from, limits.From), min(to, limits.To)}
}

func (r Range) check(what string) error {
	if from, to := r.bounds(); !(from < to) {
		return fmt.Errorf("the %s from %g to %g is empty: give the lower end first", what, r.From, r.To)
	}
	return nil
}

// NoPeaks as [Settings.Peaks] skips the search for peaks.
const NoPeaks = -1

// Settings steer [Analyze] and [Measure]. The zero value suits any signal.
type Settings struct {
	// Size is the length of a segment. With 0, a short record is taken whole and
	// a long one in long segments, and both ends of the record count. Any other
	// size gives Welch's method exactly as SciPy has it, which drops what follows
	// the last whole segment. A size past the record's length is cut down to it.
	Size int

	Window  Window   // if empty, Hann, or Rectangular for a short record that is one transient
	Overlap *float64 // the share of a segment that the next repeats, such as new(0.75); half if nil
	Pad     int      // zeros make each transform this many times a segment's length; 0 is 1
	Scale   Scale    // Amplitude if empty
	Average Average  // Mean if empty

	// Peaks is how many of the strongest peaks to list per channel. With 0 they
	// are the ten strongest, and weaker steady tones that stand out, such as hum.
	Peaks int

	Time      Range // the part of the record to analyse
	Frequency Range // the part of the spectrum to keep; a narrow one gets longer segments
	Band      Range // where to total the power; the Frequency range if zero

	// Progress, if set, is called now and then during a long job, never
	// concurrently. The job waits for it.
	Progress func(Progress)

	freeWindow bool // the caller named no window
	longest    int  // the longest record to take whole, if not the usual
	steady     bool // only steady tones matter, so the very ends need not count
}

// band returns where to total the power.
func (s Settings) band() Range { return cmp.Or(s.Band, s.Frequency) }

// withDefaults fills in what the caller left out.
func (s Settings) withDefaults() Settings {
	s.freeWindow = s.Window == ""
	s.Window, s.Scale, s.Average = cmp.Or(s.Window, Hann), cmp.Or(s.Scale, Amplitude), cmp.Or(s.Average, Mean)
	s.Pad = max(s.Pad, 1)
	return s
}

// Progress says how far a job has come.
type Progress struct {
	Done, Total int64 // frames; Total may be UnknownLength

	// Spectrum returns the result so far, which is the caller's to keep. Call it
	// before the callback returns, and only when needed: it can take milliseconds.
	// It is nil except in [Analyze].
	Spectrum func() *Spectrum
}

// Check reports what is wrong with the settings, if anything.
func (s Settings) Check() error {
	switch {
	case s.Size < 0 || s.Size == 1 || s.Size > MaxSize:
		return fmt.Errorf("size %d: use 2 to %d", s.Size, MaxSize)
	case s.Overlap != nil && !(*s.Overlap >= 0 && *s.Overlap < 1):
		return fmt.Errorf("overlap %g: use a fraction from 0 to just under 1, such as 0.75", *s.Overlap)
	case s.Pad < 0 || s.Pad > maxPad:
		return fmt.Errorf("padding %d: use a factor from 1 to %d", s.Pad, maxPad)
	case s.Peaks < NoPeaks:
		return fmt.Errorf("cannot list %d peaks", s.Peaks)
	}
	for _, err := range []error{
		checkName("window", s.Window, Windows()), checkName("scale", s.Scale, Scales()), checkName("average", s.Average, Averages()),
		s.Time.check("time range"), s.Frequency.check("frequency range"), s.Band.check("band"),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

const maxPad = 1024

// checkName accepts a known name, or none.
func checkName[T ~string](what string, name T, known []T) error {
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	names := make([]string, len(known))
	for i, value := range known {
		names[i] = string(value)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, name, strings.Join(names, ", "))
}

// hop returns the step between segments of n frames, rounded as SciPy rounds it.
func hop(n int, overlap *float64) int {
	if overlap == nil {
		return n - n/2
	}
	return max(1, n-int(*overlap*float64(n)))
}
