package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/present"
)

func (a *app) measureCommand() *cobra.Command {
	return a.addFlags(&cobra.Command{
		Use:   "measure SOURCE...",
		Short: "Measure THD, SNR, SINAD, SFDR, ENOB and levels",
		Long: "Measure the distortion and noise of each channel's strongest tone, with its RMS, DC,\n" +
			"clipping, band power and band edge.\n\n" + sourcesHelp,
		Example: "  spectrum measure sample:adc.csv\n  spectrum measure amplifier.wav --freq 20:20k",
		Args:    needSources,
		RunE:    commandFunc(a.measure).run,
	}, a.inputFlags, a.backendFlags, a.measureFlags, a.rangeFlags, a.axisFlag, a.outputFlags)
}

// measureFlags are those of a spectrum, with the defaults of a measurement.
func (a *app) measureFlags(f *pflag.FlagSet) {
	a.segmentFlags(f)
	a.scaleFlag(f)
	a.peaksFlag(f)
	a.bandFlag(f)
	choice(f, &a.settings.Average, "average", "how segments combine; another way would bias the noise", []signal.Average{signal.Mean})
	f.Lookup("window").Usage = strings.Replace(f.Lookup("window").Usage, " (default)", "", 1) + " (default: kaiser)"
	f.Lookup("overlap").Usage = "`FRACTION` of a segment that the next repeats (default 0.75)"
	f.Lookup("peaks").Usage = "also list the `N` strongest peaks of each channel"
}

func (a *app) measure(ctx context.Context, sources []string) error {
	if err := a.checkExport(); err != nil {
		return err
	}
	var kept []*signal.Measurements
	err := a.each(ctx, sources, func(ctx context.Context, t task) (func() error, error) {
		settings := a.settings
		settings.Progress = t.progress
		m, err := signal.Measure(ctx, t.backend, t.source, settings)
		if m != nil {
			err = settle(&m.Run, err)
		}
		if err == nil && a.output != "" {
			kept = append(kept, m)
		}
		return func() error { return a.showMeasurements(m) }, err
	})
	if len(kept) == 0 {
		return err
	}
	return cmp.Or(a.save(export.Measurements(a.view(), kept...)), err)
}

func (a *app) showMeasurements(m *signal.Measurements) error {
	c := a.console
	return a.show(export.Measurements(a.view(), m), m.Info.Name, m.Warnings, func() {
		c.heading(m.Info.Name, label.Source(m.Info))
		for i, channel := range m.Channels {
			c.blank()
			if len(m.Channels) > 1 {
				c.heading(channel.Name, "")
			}
			if channel.Tone == nil {
				c.tables(present.LevelTable(c.theme, m, i))
			} else {
				c.tables(present.ToneTable(c.theme, m, i), present.LevelTable(c.theme, m, i))
				c.blank()
				c.tables(present.HarmonicTable(c.theme, m.Info, channel.Tone))
			}
			if len(m.Spectrum.Channels[i].Peaks) > 0 {
				c.blank()
				c.tables(present.PeakTable(c.theme, m.Spectrum, i))
			}
		}
		a.footer(m.Run)
	})
}
