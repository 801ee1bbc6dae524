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

func (a *app) checkPair(sources []string) error {
	if len(sources) > 2 {
		return usageError{errNoPair}
	}
	return a.checkExport()
}

// difference plots the level of one source over another, channel by channel, or
// of a source's first channel over its second.
func (a *app) difference(ctx context.Context, sources []string) error {
	if err := a.checkPair(sources); err != nil {
		return err
	}
	var spectra []*signal.Spectrum
	err := a.each(ctx, sources, func(ctx context.Context, t task) (func() error, error) {
		s, err := a.spectrumOf(ctx, t)
		spectra = append(spectra, s)
		return nil, err
	})
	if err != nil {
		return err
	}
	d, err := subtractLevels(spectra)
	if err != nil {
		return err
	}
	if err := a.save(ctx, d.Result(a.view())); err != nil {
		return err
	}
	return a.show(d.Result(a.view()), d.Name, d.Warnings, func() { a.drawDifference(d) })
}

func subtractLevels(spectra []*signal.Spectrum) (export.Difference, error) {
	first, second := spectra[0], spectra[len(spectra)-1]
	d := export.Difference{Name: first.Info.Name, Run: first.Run, Warnings: first.Warnings}
	pairs := [][2]int{{0, 1}}
	switch {
	case first == second && len(first.Channels) != 2:
		return d, errNoPair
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
func (a *app) subtract(ctx context.Context, sources []string) error {
	if err := a.checkPair(sources); err != nil {
		return err
	}
	return a.each(ctx, sources[:1], func(ctx context.Context, t task) (_ func() error, err error) {
		switch {
		case len(sources) == 2:
			second, failed := a.open(ctx, t.backend, sources[1], t.progress)
			if failed != nil {
				return nil, failed
			}
			defer second.Close()
			t.source, err = signal.Subtract(t.backend, t.source, second)
		case t.source.Info().Format.Channels == 2:
			t.source, err = signal.SubtractChannels(t.backend, t.source, 0, 1)
		default:
			err = errNoPair
		}
		if err != nil {
			return nil, err
		}
		s, err := a.spectrumOf(ctx, t)
		if err != nil {
			return nil, err
		}
		return func() error { return a.showSpectrum(s, separately) }, a.save(ctx, export.Spectra(a.view(), s))
	})
}
