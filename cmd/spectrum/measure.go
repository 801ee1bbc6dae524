package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/present"
)

func (a *app) measureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "measure SOURCE...",
		Short: "Measure THD, SNR, SINAD, SFDR, ENOB and levels",
		Long: "Measure the distortion and noise of each channel's strongest tone, with its RMS, DC,\n" +
			"clipping, band power and band edge.\n\n" + sourcesHelp,
		Example: "  spectrum measure sample:adc.csv\n  spectrum measure amplifier.wav --freq 20:20k",
		Args:    needSources,
		RunE:    commandFunc(a.measure).run,
	}
	a.addFlags(cmd, a.inputFlags, a.backendFlags, a.rangeFlags, a.bandFlag, a.axisFlag, a.outputFlags)
	a.sizeFlag(cmd.Flags(), "segment length `N` (default: to suit the signal)")
	return cmd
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
				continue
			}
			c.tables(present.ToneTable(c.theme, m, i), present.LevelTable(c.theme, m, i))
			c.blank()
			c.tables(present.HarmonicTable(c.theme, m.Info, channel.Tone))
		}
		a.footer(m.Run)
	})
}
