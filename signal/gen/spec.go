// Package gen makes test signals from short descriptions.
//
// A description is a sum of terms. Each is a kind, optionally "=" and its
// frequency, and then settings:
//
//	sine=440,amp=0.5+white,amp=0.01,seconds=2
//
// Signals are computed as they are read, so any length takes the same memory.
// Waveforms are ideal and not band-limited: the harmonics of a square wave alias.
package gen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/internal/text"
)

// Limits on a description.
const (
	MaxLength = 1 << 40 // samples
	MaxTerms  = 256
	maxValue  = 1e30 // for any setting, which keeps a sum inside float32's range
)

// A Kind is a shape of signal.
type Kind string

// The kinds.
const (
	Sine     Kind = "sine"
	Cosine   Kind = "cosine"
	Square   Kind = "square"
	Triangle Kind = "triangle"
	Sawtooth Kind = "sawtooth"
	Chirp    Kind = "chirp"   // a sine that sweeps evenly from Freq to To
	AM       Kind = "am"      // a sine whose amplitude swings by the fraction Depth, Mod times a second
	FM       Kind = "fm"      // a sine whose frequency swings by Dev Hz, Mod times a second
	Complex  Kind = "complex" // exp(2πi·Freq·t); it makes the whole signal complex
	Impulse  Kind = "impulse" // one sample, at index At
	Ramp     Kind = "ramp"    // from 0 at the first sample to Amp at the last
	DC       Kind = "dc"
	White    Kind = "white" // Gaussian noise of RMS Amp
	Pink     Kind = "pink"  // the same, with equal power in each octave
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Sine, Cosine, Square, Triangle, Sawtooth, Chirp, AM, FM, Complex, Impulse, Ramp, DC, White, Pink}
}

// Periodic reports whether the kind has a frequency and a phase.
func (k Kind) Periodic() bool { return !slices.Contains([]Kind{Impulse, Ramp, DC, White, Pink}, k) }

// A Spec is a sum of terms, sampled.
type Spec struct {
	Terms  []Term
	Length int64 // in samples

	// Rate is in samples per second. At 0 the signal has no rate: frequencies
	// are in cycles per sample, and times in samples.
	Rate float64
}

// A Term is one part of a signal. A kind ignores the fields it has no use for.
type Term struct {
	Kind  Kind
	Amp   float64 // peak amplitude, or the RMS of noise
	Freq  float64 // in Hz
	Phase float64 // in degrees

	To, Mod, Depth, Dev, At, Seed float64 // see the kinds; At and Seed are whole numbers

	// The term is silent before Start and, if Stop is above 0, from Stop on.
	// Both are in seconds.
	Start, Stop float64
}

// Demo returns 128 samples of cos(2πn/8), at the given rate or at none.
func Demo(rate float64) Spec {
	s := Spec{Length: 128, Rate: rate}
	s.Terms = []Term{{Kind: Cosine, Amp: 1, Freq: s.perSecond() / 8}}
	return s
}

// perSecond returns the samples in one unit of time.
func (s Spec) perSecond() float64 {
	if s.Rate == 0 {
		return 1
	}
	return s.Rate
}

// NewTerm returns a term of that kind with defaults that suit the rate of s.
func (s Spec) NewTerm(kind Kind) Term {
	t := Term{Kind: kind, Amp: 1}
	if kind.Periodic() {
		t.Freq = min(1000, s.perSecond()/8)
	}
	switch kind {
	case Chirp:
		t.Freq, t.To = 0, s.perSecond()/2
	case AM:
		t.Mod, t.Depth = t.Freq/10, 0.5
	case FM:
		t.Mod, t.Dev = t.Freq/10, t.Freq/4
	}
	return t
}

func (s Spec) complex() bool {
	return slices.ContainsFunc(s.Terms, func(t Term) bool { return t.Kind == Complex })
}

func (s Spec) check() error {
	switch {
	case len(s.Terms) < 1 || len(s.Terms) > MaxTerms:
		return fmt.Errorf("a signal is a sum of 1 to %d terms, not %d", MaxTerms, len(s.Terms))
	case s.Length < 1 || s.Length > MaxLength:
		return fmt.Errorf("the length must be from 1 to %s samples", text.Count(int64(MaxLength)))
	case s.Rate != 0 && !(s.Rate >= 1/maxValue && s.Rate <= maxValue):
		return fmt.Errorf("rate %v must be positive and at most %g", s.Rate, maxValue)
	}
	for _, t := range s.Terms {
		if !slices.Contains(Kinds(), t.Kind) {
			return unknownKind(string(t.Kind))
		}
		for _, p := range t.settings() {
			if math.IsNaN(*p.value) || math.Abs(*p.value) > maxValue {
				return fmt.Errorf("%s=%v must lie within ±%g", p.name, *p.value, maxValue)
			}
		}
		if t.Kind == Impulse && (t.At < 0 || t.At >= float64(s.Length)) {
			return fmt.Errorf("an impulse at sample %v is outside the %d samples", t.At, s.Length)
		}
	}
	return nil
}

func unknownKind(name string) error {
	names := []string{"tones"}
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	return fmt.Errorf("unknown kind of signal %q: use one of %s", name, strings.Join(names, ", "))
}
