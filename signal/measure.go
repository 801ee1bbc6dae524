package signal

import "context"

// Measurements hold the figures of each channel of a source.
type Measurements struct {
	Run
	Channels []Measurement

	// Spectrum is the one behind the figures, for plots. It lists no peaks.
	Spectrum *Spectrum
}

// A Measurement holds the figures of one channel.
type Measurement struct {
	Statistics
	Clipped int64 // samples in flat tops at the limit of the range

	// Tone is nil when the channel has no tone to measure.
	Tone *Tone

	BandPower float64 // the mean square within Spectrum.Band; see [Run.PowerDB]

	// BandEdge is the frequency above which the spectrum falls away for good.
	// If it never does, BandLimited is false and BandEdge is the top of the range.
	BandEdge    float64
	BandLimited bool
}

// A Tone holds the distortion figures of a channel's strongest tone. Ratios are
// in decibels, and count what lies in the frequency range, DC left out.
type Tone struct {
	Hz        float64
	Digits    int     // how many significant digits Hz deserves
	Amplitude float64 // peak
	DB        float64 // in [Run.LevelUnit]

	THD    float64 // harmonics 2 to 6 over the tone; negative
	THDN   float64 // all but the tone over the tone: -SINAD
	SNR    float64 // the tone over all but itself and those harmonics
	SINAD  float64 // the tone over all but itself
	SFDR   float64 // the tone over the largest spur, harmonic or not
	SpurHz float64 // where that spur is

	ENOB          float64 // (SINAD - 1.76)/6.02, at the tone's own level
	ENOBFullScale float64 // the same for a full-scale tone; 0 without a full scale

	Harmonics []Harmonic // from the second up
}

// A Harmonic is one row of a harmonic table.
type Harmonic struct {
	Order     int
	Hz        float64 // where it appears
	Amplitude float64
	DBc       float64
	Aliased   bool // it lies past half the rate, and was folded back to Hz
	Hidden    bool // it falls on DC, the tone or a lower harmonic, so it has no level
	InNoise   bool // it does not stand clear of the noise, so its level is an upper bound
}

// Measure finds the strongest tone of each channel and measures its distortion
// and noise, with the channel's plain statistics and band edge. Of the settings
// it uses Size, Time, Frequency, Band and Progress.
func Measure(ctx context.Context, backend Backend, src Source, settings Settings) (*Measurements, error) {
	return nil, errPending
}
