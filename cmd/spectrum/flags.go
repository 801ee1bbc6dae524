package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

// addFlags gives a command groups of flags, listed in that order.
func (a *app) addFlags(cmd *cobra.Command, groups ...func(*pflag.FlagSet)) *cobra.Command {
	cmd.Flags().SortFlags = false
	for _, group := range groups {
		group(cmd.Flags())
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if choices := flag.Annotations[choicesKey]; choices != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // The flag is new.
		}
	})
	return cmd
}

func (a *app) inputFlags(f *pflag.FlagSet) {
	o := &a.input.options
	parsed(f, &o.Rate, "rate", "sample rate in `HZ`, such as 48k or 2.048M", parseHz)
	f.StringVar(&o.Format, "format", "", "input format `NAME`, such as cu8, cs16, s16le or f32le")
	parsed(f, &o.RawChannels, "raw-channels", "how many channels, `N`, a raw file interleaves", parseCount)
	f.StringSliceVar(&o.Channels, "channel", nil, "channels to read: a `LIST` of names, or numbers from 1")
	f.StringVar(&o.TimeColumn, "time-column", "", "a table's time `COLUMN`, by name or number, or none")
	f.BoolVar(&o.IQ, "iq", false, "read two channels as I and Q")
	parsed(f, &o.Centre, "centre", "frequency in `HZ` that IQ data was tuned to", parseHz)
	parsed(f, &a.input.apply, "apply", "element-wise steps to run first: a `LIST` such as mul=4,tanh", tensor.ParseChain)
}

func (a *app) backendFlags(f *pflag.FlagSet) {
	choice(f, &a.backend, "backend", "where to compute", backendNames())
	f.StringVar(&a.backends.device, "device", "", "which GPU: its `NUMBER` in \"spectrum devices\", or part of its name")
}

func (a *app) segmentFlags(f *pflag.FlagSet) {
	a.sizeFlag(f, "segment length `N`, any from 2 up (default: to suit the signal)")
	choice(f, &a.settings.Window, "window", "window", signal.Windows())
	f.Lookup("window").Value = newFlagValue(&a.settings.Window, signal.ParseWindow) // It also takes SciPy's names.
	parsed(f, &a.settings.Overlap, "overlap", "`FRACTION` of a segment that the next repeats (default 0.5)", parseFraction)
}

func (a *app) sizeFlag(f *pflag.FlagSet, usage string) {
	parsed(f, &a.settings.Size, "size", usage, parseCount)
}

func (a *app) spectrumFlags(f *pflag.FlagSet) {
	a.segmentFlags(f)
	parsed(f, &a.settings.Pad, "pad", "pad each segment with zeros to `FACTOR` times its length", parseCount)
	a.scaleFlag(f)
	choice(f, &a.settings.Average, "average", "how segments combine", signal.Averages())
	a.peaksFlag(f)
	a.bandFlag(f)
}

func (a *app) scaleFlag(f *pflag.FlagSet) {
	choice(f, &a.settings.Scale, "scale", "what the spectrum's numbers mean", signal.Scales())
}

func (a *app) peaksFlag(f *pflag.FlagSet) {
	parsed(f, &a.settings.Peaks, "peaks", "list `N` peaks per channel (default: the 10 strongest, and faint steady tones)", func(s string) (int, error) {
		if s == "0" {
			return signal.NoPeaks, nil
		}
		return parseCount(s)
	})
}

func (a *app) bandFlag(f *pflag.FlagSet) {
	parsed(f, &a.settings.Band, "band", "total the power in `LOW:HIGH` Hz", rangeOf("Hz"))
}

func (a *app) timeFlag(f *pflag.FlagSet) {
	parsed(f, &a.settings.Time, "time", "use only `FROM:TO` seconds, such as 10:20, 1.5: or :4ms", rangeOf("s"))
}

func (a *app) rangeFlags(f *pflag.FlagSet) {
	a.timeFlag(f)
	parsed(f, &a.settings.Frequency, "freq", "keep only `LOW:HIGH` Hz, such as 20:20k", rangeOf("Hz"))
}

func (a *app) axisFlag(f *pflag.FlagSet) {
	choice(f, &a.axis, "axis", "frequency axis", signal.Axes())
}

func (a *app) viewFlags(f *pflag.FlagSet) {
	a.axisFlag(f)
	f.BoolVar(&a.linear, "linear", false, "plot linear levels instead of decibels")
	a.linesFlag(f)
}

func (a *app) linesFlag(f *pflag.FlagSet) {
	f.BoolVar(&a.lines, "lines", false, "draw with lines, for a font without braille")
}

func (a *app) opFlag(f *pflag.FlagSet) { choice(f, &a.op, "op", "operation", signal.Ops()) }

func (a *app) outputFlags(f *pflag.FlagSet) {
	f.StringVarP(&a.output, "output", "o", "", "export to `FILE`: .csv, .json, .npy, .png or .svg")
	a.jsonFlag(f)
}

func (a *app) jsonFlag(f *pflag.FlagSet) {
	f.BoolVar(&a.json, "json", false, "print one line of JSON per source, and nothing else")
}

// A flagValue is a pflag.Value that remembers what was typed.
type flagValue struct {
	typed string
	set   func(string) error
}

func (v *flagValue) Set(s string) error { v.typed = s; return v.set(s) }
func (v *flagValue) String() string     { return v.typed }
func (v *flagValue) Type() string       { return "" }

type flagType interface {
	~string | int | []int | float64 | *float64 | signal.Range | tensor.Chain
}

// parsed adds a flag whose text parse turns into *target.
func parsed[T flagType](f *pflag.FlagSet, target *T, name, usage string, parse func(string) (T, error)) {
	f.Var(newFlagValue(target, parse), name, usage)
}

func newFlagValue[T flagType](target *T, parse func(string) (T, error)) *flagValue {
	return &flagValue{set: func(s string) (err error) {
		*target, err = parse(s)
		return err
	}}
}

const choicesKey = "choices"

// choice adds a flag that takes one of a list of names, whose first is the default.
func choice[T ~string](f *pflag.FlagSet, target *T, name, usage string, choices []T) {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	list := strings.Join(names, ", ")
	parsed(f, target, name, fmt.Sprintf("%s, by `NAME`: %s (default)%s", usage, names[0], strings.TrimPrefix(list, names[0])), func(s string) (T, error) {
		if s = strings.ToLower(s); !slices.Contains(names, s) {
			return "", errors.New("use one of " + list)
		}
		return T(s), nil
	})
	f.Lookup(name).Annotations = map[string][]string{choicesKey: names}
}

func parseHz(s string) (float64, error) {
	hz, err := text.ParseSI(s, "Hz")
	if err == nil && (hz < 1e-15 || hz > 1e15) {
		err = errors.New("use a frequency from 1e-15 to 1e15 Hz, such as 48k")
	}
	return hz, err
}

func parseCount(s string) (int, error) {
	n, err := text.ParseSI(s, "")
	if err != nil || n < 1 || n > signal.MaxSize || n != math.Trunc(n) {
		return 0, fmt.Errorf("use a whole number from 1 to %s", text.Count(signal.MaxSize))
	}
	return int(n), nil
}

func parseFraction(s string) (*float64, error) {
	number, percent := strings.CutSuffix(s, "%")
	v, err := text.ParseSI(number, "")
	if percent {
		v /= 100
	}
	return &v, err
}

// rangeOf returns the parser of LOW:HIGH, where either end may be left open.
func rangeOf(unit string) func(string) (signal.Range, error) {
	return func(s string) (r signal.Range, err error) {
		from, to, ok := strings.Cut(s, ":")
		if !ok {
			return r, errors.New("write both ends with a colon between them, as in 2:5, or leave one out, as in :5")
		}
		r = signal.Range{From: math.Inf(-1), To: math.Inf(1)}
		if from != "" {
			r.From, err = text.ParseSI(from, unit)
		}
		if to != "" && err == nil {
			r.To, err = text.ParseSI(to, unit)
		}
		if err == nil && r.From >= r.To {
			err = errors.New("give the lower end first")
		}
		return r, err
	}
}

// parseSizes reads a list of counts, and sorts it.
func parseSizes(s string) (sizes []int, err error) {
	for item := range strings.SplitSeq(s, ",") {
		size, err := parseCount(item)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}
