package gen

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spectrum/spectrum/internal/text"
)

// Prefix starts the name of a generated source.
const Prefix = "gen:"

const defaultRate = 48000

// A setting is a field of a term under the name that descriptions use.
type setting struct {
	name, unit string
	value      *float64
}

// settings returns the fields that the term's kind uses.
func (t *Term) settings() []setting {
	var list []setting
	if t.Kind.Periodic() {
		list = []setting{{"freq", "Hz", &t.Freq}, {"phase", "deg", &t.Phase}}
	}
	switch t.Kind {
	case Chirp:
		list = append(list, setting{"to", "Hz", &t.To})
	case AM:
		list = append(list, setting{"mod", "Hz", &t.Mod}, setting{"depth", "", &t.Depth})
	case FM:
		list = append(list, setting{"mod", "Hz", &t.Mod}, setting{"dev", "Hz", &t.Dev})
	case Impulse:
		list = append(list, setting{"at", "", &t.At})
	case White, Pink:
		list = append(list, setting{"seed", "", &t.Seed})
	}
	return append(list, setting{"amp", "", &t.Amp}, setting{"start", "s", &t.Start}, setting{"stop", "s", &t.Stop})
}

// Parse reads a description, with or without [Prefix].
//
// The settings rate, and n or seconds, belong to the whole signal and may stand
// in any term. A signal that states none has one second at the given rate, or at
// 48 kHz if that is 0. "tones=440/880" is short for a sine at each frequency.
func Parse(description string, rate float64) (Spec, error) {
	whole := map[string]float64{}
	var terms [][]string
	for _, term := range splitTerms(strings.TrimPrefix(description, Prefix)) {
		fields, err := takeShared(strings.Split(term, ","), whole)
		if err != nil {
			return Spec{}, err
		}
		terms = append(terms, fields)
	}
	s, err := newSpec(whole, cmp.Or(rate, defaultRate))
	if err != nil {
		return Spec{}, err
	}
	for _, fields := range terms {
		if err := s.addTerm(fields); err != nil {
			return Spec{}, err
		}
	}
	return s, s.check()
}

// splitTerms cuts at each plus sign that a letter follows, and so not in 1e+3.
func splitTerms(description string) []string {
	var terms []string
	for part := range strings.SplitSeq(description, "+") {
		if len(terms) > 0 && strings.IndexFunc(part, unicode.IsLetter) != 0 {
			terms[len(terms)-1] += "+" + part
		} else {
			terms = append(terms, part)
		}
	}
	return terms
}

// takeShared moves the settings of the whole signal from fields into whole.
func takeShared(fields []string, whole map[string]float64) (rest []string, err error) {
	units := map[string]string{"rate": "Hz", "n": "", "seconds": "s"}
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		unit, shared := units[name]
		if !shared {
			rest = append(rest, field)
			continue
		}
		v, err := text.ParseSI(value, unit)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if old, ok := whole[name]; ok && old != v {
			return nil, fmt.Errorf("%s is given twice, but holds for the whole signal", name)
		}
		whole[name] = v
	}
	return rest, nil
}

func newSpec(whole map[string]float64, rate float64) (Spec, error) {
	s := Spec{Rate: rate}
	if stated, ok := whole["rate"]; ok {
		s.Rate = stated
	}
	length, counted := whole["n"]
	seconds, timed := whole["seconds"]
	switch {
	case s.Rate < 0:
		return s, fmt.Errorf("rate %v is negative", s.Rate)
	case counted && timed:
		return s, errors.New("give the length as n or as seconds, not both")
	case timed:
		length = seconds * s.perSecond()
	case !counted:
		length = max(s.Rate, 128)
	}
	s.Length = int64(math.Round(max(0, min(length, 2*MaxLength))))
	return s, nil
}

func (s *Spec) addTerm(fields []string) error {
	if len(fields) == 0 {
		return unknownKind("")
	}
	name, freq, hasFreq := strings.Cut(fields[0], "=")
	if name == "tones" {
		low := s.NewTerm(Sine).Freq
		for tone := range strings.SplitSeq(cmp.Or(freq, fmt.Sprintf("%g/%g/%g", low, 1.5*low, 2.5*low)), "/") {
			if err := s.addTerm(append([]string{"sine=" + tone}, fields[1:]...)); err != nil {
				return err
			}
		}
		return nil
	}
	if !slices.Contains(Kinds(), Kind(name)) {
		return unknownKind(name)
	}
	t, fields := s.NewTerm(Kind(name)), fields[1:]
	if hasFreq {
		fields = append([]string{"freq=" + freq}, fields...)
	}
	for _, field := range fields {
		if err := t.set(field); err != nil {
			return err
		}
	}
	s.Terms = append(s.Terms, t)
	return nil
}

func (t *Term) set(field string) (err error) {
	name, value, _ := strings.Cut(field, "=")
	var names []string
	for _, p := range t.settings() {
		if p.name != name {
			names = append(names, p.name)
			continue
		}
		if *p.value, err = text.ParseSI(value, p.unit); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	return fmt.Errorf("%s has no setting %q: use %s, rate, n or seconds", t.Kind, name, strings.Join(names, ", "))
}

// String returns the description of s, with [Prefix], that parses back to s.
func (s Spec) String() string {
	number := func(v float64) string { return text.Number(v, 17) }
	terms := make([]string, len(s.Terms))
	for i, t := range s.Terms {
		terms[i] = string(t.Kind)
		usual := s.NewTerm(t.Kind)
		defaults := usual.settings()
		for j, p := range t.settings() {
			if p.name == "freq" {
				terms[i] += "=" + number(*p.value)
			} else if *p.value != *defaults[j].value {
				terms[i] += "," + p.name + "=" + number(*p.value)
			}
		}
	}
	description := Prefix + strings.Join(terms, "+")
	if s.Rate != defaultRate {
		description += ",rate=" + number(s.Rate)
	}
	if s.Length != defaultRate || s.Rate != defaultRate {
		description += ",n=" + strconv.FormatInt(s.Length, 10)
	}
	return description
}
