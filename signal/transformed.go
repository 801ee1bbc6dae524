package signal

import (
	"context"
	"math"
	"math/cmplx"
)

// Transformed is the raw result of an operation on each channel of a record.
type Transformed struct {
	Info      Info
	Op        Op
	Precision Precision
	Channels  []Samples
	Timing    Timing
}

// Transform runs [Transform] on each channel.
func (r *Record) Transform(ctx context.Context, b Backend, op Op, p Precision) (*Transformed, error) {
	t := &Transformed{Info: r.Info, Op: op, Precision: p}
	for _, channel := range r.Channels {
		out, timing, err := Transform(ctx, b, op, p, channel)
		if err != nil {
			return nil, err
		}
		t.Channels = append(t.Channels, out)
		t.Timing.Add(timing)
	}
	return t, nil
}

// IndexName says what the result's indices count: "bin" or "sample".
func (t *Transformed) IndexName() string {
	if t.Op.Forward() {
		return "bin"
	}
	return "sample"
}

// A Curve is a named list of numbers to plot.
type Curve struct {
	Name   string
	Values []float64
}

// Curves returns what to plot of a channel: the magnitude of a forward
// transform, and otherwise the real part and any imaginary part.
func (t *Transformed) Curves(channel int) []Curve {
	name, samples := t.Info.Channels[channel].Name, t.Channels[channel]
	if t.Op.Forward() {
		return []Curve{{name, samples.Magnitudes()}}
	}
	re, im := samples.Parts()
	if im == nil {
		return []Curve{{name, re}}
	}
	return []Curve{{name + " real", re}, {name + " imag", im}}
}

// A Bin is one value of a forward transform.
type Bin struct {
	Index int
	Hz    float64 // see [BinHz]
	Value complex128
}

// Degrees returns the bin's phase, from -180 to 180.
func (b Bin) Degrees() float64 { return cmplx.Phase(b.Value) * 180 / math.Pi }

// Peaks returns the [StrongestBins] of a channel of a forward transform, or nil.
func (t *Transformed) Peaks(channel, n int) []Bin {
	if !t.Op.Forward() {
		return nil
	}
	samples := t.Channels[channel]
	var bins []Bin
	for _, k := range StrongestBins(samples.Magnitudes(), n) {
		bins = append(bins, Bin{k, BinHz(k, len(samples.Values), t.Info.Rate), samples.Values[k]})
	}
	return bins
}
