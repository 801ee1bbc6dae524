package signal

import (
	"cmp"
	"math"
)

// A Run describes how a result was computed.
type Run struct {
	// Info is the source's, as known after reading. With a Rate of 0, times are
	// in samples and frequencies in cycles per sample.
	Info Info

	Time     Range // the part of the record that was read
	Frames   int64 // how many frames that is
	Size     int   // frames per segment
	Hop      int   // frames from one segment to the next
	Pad      int   // each transform has Size*Pad points
	Segments int64
	Window   Window
	RBW      float64 // resolution bandwidth: the width of noise that one bin takes in

	Double  bool   // the arithmetic was float64
	Timing  Timing // Timing.Backend names the backend that ran
	Partial bool   // the job was stopped, or is still going

	Inferences []string // the source's, then the choices that the signal led to
	Warnings   []string // the source's, then those about this result
}

// A Spectrum is the calibrated spectrum of each channel of a source. Its bins
// ascend in frequency: from 0 to half the rate, or from minus half the rate for IQ.
type Spectrum struct {
	Run
	Scale    Scale
	Average  Average
	FirstBin int     // the transform's bin that Values[0] holds; negative below an IQ centre
	Step     float64 // hertz from one bin to the next
	Band     Range   // what BandPower covers
	Channels []Trace
}

// A Trace is the spectrum of one channel.
type Trace struct {
	Channel
	Values    []float64 // linear, in the spectrum's scale
	Peaks     []Peak    // strongest first, DC left out
	BandPower float64   // the mean square within the spectrum's Band
}

// A Peak is a tone, or a hump, that stands above the spectrum around it.
type Peak struct {
	Bin       int     // the transform's nearest bin; it is Values[Bin-FirstBin]
	Hz        float64 // interpolated; for IQ, the signed offset from Info.Centre
	Amplitude float64 // interpolated peak value, whatever the scale
	DB        float64 // 20·log₁₀(Amplitude), in [Spectrum.LevelUnit]
	Value     float64 // the interpolated height in the spectrum's scale, for plots

	Floor      float64 // the level around the peak, in the unit of DB
	Prominence float64 // DB - Floor

	Uncertainty float64 // of Hz, about one standard deviation
	Digits      int     // how many significant digits Hz and Period deserve
	Broad       bool    // wider than a steady tone, so Amplitude understates it

	// Peaks at whole multiples of one frequency share a Family, counted from 1.
	// Harmonic is 1 for its fundamental. All three are 0 for a lone peak.
	Family, Harmonic int
	Fundamental      float64

	Note   string  // for audio, the nearest note and cents, such as "A4" or "G1+35¢"
	Period float64 // seconds per cycle for a slow series (under 1 Hz), or else 0
}

// MinDB is the level given to silence, so that every level is a finite number.
const MinDB = -400

// decibels converts a ratio of powers.
func decibels(power float64) float64 { return max(10*math.Log10(power), MinDB) }

// Bins returns the length of each trace.
func (s *Spectrum) Bins() int { return len(s.Channels[0].Values) }

// Hz returns the frequency of Values[i].
func (s *Spectrum) Hz(i int) float64 { return float64(s.FirstBin+i) * s.Step }

// Index returns the index into Values that is nearest to a frequency.
func (s *Spectrum) Index(hz float64) int {
	return int(min(max(math.Round(hz/s.Step)-float64(s.FirstBin), 0), float64(s.Bins()-1)))
}

// DB converts a value of a trace to [Spectrum.DBUnit]. It rises with the value,
// so a plot can pool values first and convert afterwards.
func (s *Spectrum) DB(value float64) float64 {
	if s.Scale == Amplitude {
		return decibels(value * value)
	}
	return s.PowerDB(value)
}

// PowerDB converts a mean square, such as a band's power, to decibels: dBFS, in
// which a full-scale sine is 0, or else relative to the unit squared.
func (r *Run) PowerDB(meanSquare float64) float64 {
	if r.Info.FullScale && !r.Info.Format.Complex {
		meanSquare *= 2
	}
	return decibels(meanSquare)
}

// FrequencyUnit returns "Hz", or "cycles/sample" when the rate is unknown.
func (r *Run) FrequencyUnit() string {
	if r.Info.Rate == 0 {
		return "cycles/sample"
	}
	return "Hz"
}

// TimeUnit returns "s", or "samples" when the rate is unknown.
func (r *Run) TimeUnit() string {
	if r.Info.Rate == 0 {
		return "samples"
	}
	return "s"
}

// AmplitudeUnit returns the unit of a channel's samples: "FS", its own, or "".
func (r *Run) AmplitudeUnit(channel int) string {
	if r.Info.FullScale {
		return "FS"
	}
	return r.Info.Channels[channel].Unit
}

// LevelUnit returns the unit of an amplitude in decibels, such as "dBFS" or "dBV".
func (r *Run) LevelUnit(channel int) string {
	switch unit := r.AmplitudeUnit(channel); unit {
	case "", "FS", "V", "mV", "µV":
		return "dB" + unit
	default:
		return "dB(" + unit + ")"
	}
}

// Unit returns the unit of a trace's values, such as "V" or "V²/Hz". It may be empty.
func (s *Spectrum) Unit(channel int) string {
	unit := s.AmplitudeUnit(channel)
	if s.Scale == Amplitude {
		return unit
	}
	if unit != "" {
		unit = bracket(unit) + "²"
	}
	if s.Scale == PSD {
		unit = cmp.Or(unit, "1") + "/" + bracket(s.FrequencyUnit())
	}
	return unit
}

// DBUnit returns the unit of [Spectrum.DB], such as "dBFS" or "dBV/Hz".
func (s *Spectrum) DBUnit(channel int) string {
	if s.Scale == PSD {
		return s.LevelUnit(channel) + "/" + bracket(s.FrequencyUnit())
	}
	return s.LevelUnit(channel)
}

// bracket encloses a compound unit, so that it can be squared or divided by.
func bracket(unit string) string {
	for _, r := range unit {
		switch r {
		case '/', '^', '²', ' ', '·':
			return "(" + unit + ")"
		}
	}
	return unit
}
