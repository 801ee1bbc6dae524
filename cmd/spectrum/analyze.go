package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/present"
)

// A layout says whether several spectra share a plot.
type layout bool

const (
	separately layout = false
	overlaid   layout = true
)

func (a *app) analyzeCommand() *cobra.Command {
	var overlay, diff, subtract bool
	cmd := &cobra.Command{
		Use:     "analyze SOURCE...",
		Aliases: []string{"analyse"},
		Short:   "Plot a calibrated spectrum and list its peaks",
		Long:    "Plot the calibrated spectrum of each channel, and list its peaks.\n\n" + sourcesHelp,
		Example: "  spectrum analyze sample:hum.wav --freq 20:400\n" +
			"  spectrum analyze capture.csv --scale psd --size 4096 -o psd.png\n  spectrum analyze before.wav after.wav --diff",
		Args: needSources,
		RunE: commandFunc(func(ctx context.Context, sources []string) error {
			switch {
			case diff:
				return a.withPair(ctx, sources, a.difference)
			case subtract:
				return a.withPair(ctx, sources, a.subtract)
			}
			return a.analyze(ctx, sources, layout(overlay))
		}).run,
	}
	a.addFlags(cmd, a.inputFlags, a.backendFlags, a.spectrumFlags, a.rangeFlags, a.viewFlags, a.outputFlags)
	cmd.Flags().BoolVar(&overlay, "overlay", false, "draw all the sources on one plot")
	cmd.Flags().BoolVar(&diff, "diff", false, "plot the level of the first of two sources or channels over the second, in dB")
	cmd.Flags().BoolVar(&subtract, "subtract", false, "analyse the first of two sources or channels minus the second, sample by sample")
	cmd.MarkFlagsMutuallyExclusive("overlay", "diff", "subtract")
	return cmd
}

func needSources(cmd *cobra.Command, sources []string) error {
	if len(sources) == 0 {
		return errors.New("name a source, as in \"spectrum " + cmd.Name() + " demo\"")
	}
	return nil
}

func needOneSource(cmd *cobra.Command, sources []string) error {
	if len(sources) > 1 {
		return errors.New(cmd.Name() + " takes one source")
	}
	return needSources(cmd, sources)
}

func (t task) spectrum(ctx context.Context, settings signal.Settings) (*signal.Spectrum, error) {
	settings.Progress = t.progress
	s, err := signal.Analyze(ctx, t.backend, t.source, settings)
	if s == nil {
		return nil, err
	}
	return s, settle(&s.Run, err)
}

func (a *app) analyze(ctx context.Context, sources []string, l layout) error {
	if err := a.checkExport(); err != nil {
		return err
	}
	var kept []*signal.Spectrum
	err := a.each(ctx, sources, func(ctx context.Context, t task) (func() error, error) {
		s, err := t.spectrum(ctx, a.settings)
		if err == nil && len(kept) > 0 && a.plotsTogether(l) && s.FrequencyUnit() != kept[0].FrequencyUnit() {
			err = errors.New("it cannot share an axis with " + kept[0].Info.Name + ", as only one has a sample rate: analyse them apart, or pass --rate")
		}
		if err == nil && (l == overlaid || a.output != "") {
			kept = append(kept, s)
		}
		return func() error { return a.showSpectrum(s, l) }, err
	})
	if len(kept) == 0 {
		return err
	}
	if l == overlaid && !a.json {
		a.drawSpectra(kept...)
	}
	return cmp.Or(a.save(export.Spectra(a.view(), kept...)), err)
}

// plotsTogether reports whether all the sources will be drawn on one axis.
func (a *app) plotsTogether(l layout) bool {
	format, _ := export.FormatOf(a.output) // With no -o there is none.
	return l == overlaid || format == ".png" || format == ".svg"
}

func (a *app) drawSpectra(spectra ...*signal.Spectrum) {
	var names []string
	for _, s := range spectra {
		for c := range s.Channels {
			names = append(names, label.Trace(s.Info, c, len(spectra) > 1))
		}
	}
	a.console.chart(present.SpectrumChart(a.console.theme, a.view(), spectra...), a.lines, names...)
}

func (a *app) showSpectrum(s *signal.Spectrum, l layout) error {
	c := a.console
	return a.show(export.Spectra(a.view(), s), s.Info.Name, s.Warnings, func() {
		c.heading(s.Info.Name, label.Source(s.Info))
		if l == separately {
			a.drawSpectra(s)
		}
		for i, trace := range s.Channels {
			if a.settings.Peaks == signal.NoPeaks && a.settings.Band == (signal.Range{}) {
				break
			}
			c.blank()
			if len(s.Channels) > 1 {
				c.heading(trace.Name, "")
			}
			if len(trace.Peaks) > 0 {
				c.tables(present.PeakTable(c.theme, s, i))
			} else if a.settings.Peaks != signal.NoPeaks {
				c.note("No peak stands above the noise.")
			}
			if a.settings.Band != (signal.Range{}) {
				c.heading("band power "+label.DB(s.PowerDB(trace.BandPower), 2)+" "+s.LevelUnit(i),
					label.Hz(s.Info, s.Band.From, 5)+" to "+label.Hz(s.Info, s.Band.To, 5))
			}
		}
		a.footer(s.Run)
	})
}

// footer says how a result was computed.
func (a *app) footer(run signal.Run) {
	a.console.blank()
	a.console.note(run.Inferences...)
	a.console.note(label.Settings(run), label.Timing(run.Timing))
}
