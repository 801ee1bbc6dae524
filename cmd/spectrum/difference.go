package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/plot"
)

var errNoPair = errors.New("a difference needs two sources, or one with two channels: pick them with --channel")

// withPair runs work on the first source. Its last argument is the second, or nil.
func (a *app) withPair(ctx context.Context, sources []string, work func(context.Context, task, signal.Source) (func() error, error)) error {
	if len(sources) > 2 {
		return usageError{errNoPair}
	}
	if err := a.checkExport(); err != nil {
		return err
	}
	return a.each(ctx, sources[:1], func(ctx context.Context, t task) (func() error, error) {
		if len(sources) == 1 {
			if t.source.Info().Format.Channels != 2 {
				return nil, errNoPair
			}
			return work(ctx, t, nil)
		}
		second, err := a.open(ctx, t.backend, sources[1], t.progress)
		if err != nil {
			a.fail(sources[1], err, false)
			return nil, reportedError{err}
		}
		defer second.Close()
		return work(ctx, t, second)
	})
}

// difference plots the level of one source over another, channel by channel, or
// of a source's first channel over its second.
func (a *app) difference(ctx context.Context, t task, second signal.Source) (func() error, error) {
	sources := []signal.Source{t.source}
	if second != nil {
		sources = append(sources, second)
	}
	var spectra []*signal.Spectrum
	for i, settings := range a.settings.Matched(sources...) {
		t.source = sources[i]
		s, err := t.spectrum(ctx, settings)
		if err != nil {
			return nil, err
		}
		spectra = append(spectra, s)
	}
	d, err := subtractLevels(spectra)
	if err != nil {
		return nil, err
	}
	result := d.Result(a.view())
	return func() error { return a.show(result, d.Name, d.Warnings, func() { a.drawDifference(d) }) }, a.save(result)
}

func subtractLevels(spectra []*signal.Spectrum) (export.Difference, error) {
	first, second := spectra[0], spectra[len(spectra)-1]
	d := export.Difference{Name: first.Info.Name, Run: first.Run, Warnings: first.Warnings}
	pairs := [][2]int{{0, 1}}
	switch {
	case len(first.Channels) != len(second.Channels):
		return d, errors.New("the sources have different numbers of channels: pick one with --channel")
	case first != second:
		d.Name, d.Warnings, pairs = d.Name+" over "+second.Info.Name, slices.Concat(d.Warnings, second.Warnings), nil
		for c := range first.Channels {
			pairs = append(pairs, [2]int{c, c})
		}
	}
	for _, pair := range pairs {
		delta, err := signal.Difference(first, pair[0], second, pair[1])
		if err != nil {
			return d, err
		}
		name := slices.Compact([]string{first.Channels[pair[0]].Name, second.Channels[pair[1]].Name})
		d.Hz, d.Warnings = delta.Hz, slices.Compact(slices.Concat(d.Warnings, delta.Warnings))
		d.Curves = append(d.Curves, signal.Curve{Name: strings.Join(name, " over "), Values: delta.DB})
	}
	return d, nil
}

func (a *app) drawDifference(d export.Difference) {
	a.console.heading(d.Name, "level difference")
	var chart plot.Chart
	var names []string
	var levels [][]float64
	for i, curve := range d.Curves {
		chart.Series = append(chart.Series, plot.Series{X: d.Hz, Y: curve.Values, Color: i})
		names, levels = append(names, curve.Name), append(levels, curve.Values)
	}
	low, high := plot.Extent(levels...)
	chart.X, chart.Y = plot.Axis{Axis: d.Axis(a.view()), Unit: d.Run.FrequencyUnit()}, plot.Linear(min(low, -1), max(high, 1), "dB")
	a.console.chart(chart, a.lines, names...)
	a.console.blank()
	a.console.note(label.Settings(d.Run))
}

// subtract analyses one source minus another, or a source's first channel minus its second.
func (a *app) subtract(ctx context.Context, t task, second signal.Source) (_ func() error, err error) {
	if second != nil {
		t.source, err = signal.Subtract(t.backend, t.source, second)
	} else {
		t.source, err = signal.SubtractChannels(t.backend, t.source, 0, 1)
	}
	if err != nil {
		return nil, err
	}
	s, err := t.spectrum(ctx, a.settings)
	if err != nil {
		return nil, err
	}
	return func() error { return a.showSpectrum(s, separately) }, a.save(export.Spectra(a.view(), s))
}
