package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/present"
)

// How much of a signal compare takes unless --size says otherwise.
const (
	compareSamples    = 1 << 20
	compareDFTSamples = 1 << 12
)

func (a *app) compareCommand() *cobra.Command {
	var only signal.Op
	ops := append(signal.Ops(), signal.Search)
	cmd := &cobra.Command{
		Use:   "compare [SOURCE]",
		Short: "Time every operation on every backend, and show its error",
		Long: "Run every operation on every backend, on the first channel. Show where the time goes,\n" +
			"and the relative error against a float64 reference.\n\n" + sourcesHelp,
		Example: "  spectrum compare\n  spectrum compare gen:white,n=1048576 --op fft",
		RunE: commandFunc(func(ctx context.Context, sources []string) error {
			if only == "" || only == "all" {
				return a.compare(ctx, orDemo(sources), ops)
			}
			return a.compare(ctx, orDemo(sources), []signal.Op{only})
		}).run,
	}
	choice(cmd.Flags(), &only, "op", "operation", append([]signal.Op{"all"}, ops...))
	a.sizeFlag(cmd.Flags(), "use the first `N` samples (default: up to 1048576, or 4096 for a direct DFT)")
	return a.addFlags(cmd, a.inputFlags, a.backendFlags, a.timeFlag, a.outputFlags)
}

// rivals returns the GPUs to set beside the CPU: the one that --backend names, or
// else all. If there are none it says what to install.
func (a *app) rivals() (gpus []signal.Backend, notes []string, err error) {
	switch a.backend {
	case "cpu":
		return nil, nil, nil
	case "auto":
		var missing []error
		if gpus, missing = a.backends.GPUs(); len(gpus) == 0 {
			notes = []string{"No GPU backend was found, so only the CPU ran. To get one:"}
			for _, err := range missing {
				notes = append(notes, "  "+err.Error())
			}
		}
		return gpus, notes, nil
	}
	b, err := a.backends.Open(a.backend)
	return []signal.Backend{b}, nil, err
}

func (a *app) compare(ctx context.Context, sources []string, ops []signal.Op) error {
	if err := a.checkSingleExport(sources); err != nil {
		return err
	}
	a.input.options.Live = true // Only the first samples are compared.
	return a.each(ctx, sources, func(_ context.Context, t task) (func() error, error) {
		ctx, src := a.record(t)
		record, err := signal.LoadRange(ctx, src, a.settings.Time, cmp.Or(a.settings.Size, compareSamples))
		if err != nil {
			return nil, err
		}
		gpus, missing, err := a.rivals()
		if err != nil {
			return nil, err
		}
		results, notes, err := a.runComparisons(ctx, record, ops, gpus)
		if err != nil {
			return nil, err
		}
		result := export.Comparisons(record.Info.Name, slices.Concat(record.Info.Warnings, missing), results)
		return func() error {
			return a.show(result, record.Info.Name, record.Info.Warnings, func() {
				a.drawComparisons(record.Info, results, gpus, append(notes, missing...))
			})
		}, a.save(result)
	})
}

func (a *app) runComparisons(ctx context.Context, record *signal.Record, ops []signal.Op, gpus []signal.Backend) (
	results []signal.Comparison, notes []string, err error,
) {
	whole := record.Channels[0]
	if record.Cut {
		notes = append(notes, "Only the first "+text.Count(len(whole.Values))+" samples were used; --size changes that.")
	}
	for _, op := range ops {
		x := whole
		if op.Direct() && a.settings.Size == 0 && len(x.Values) > compareDFTSamples {
			x = x.Head(compareDFTSamples)
			notes = append(notes, string(op)+" took only the first "+text.Count(compareDFTSamples)+" samples, as its time grows with their square.")
		}
		var rows []signal.Comparison
		if op == signal.Search {
			count := min(len(x.Values), compareSamples)
			notes = append(notes, "search looks for a word in "+label.Count(count, "row")+" of text that stay on the device.")
			rows, err = signal.CompareSearch(ctx, count, append([]signal.Backend{a.backends.cpu}, gpus...)...)
		} else {
			rows, err = signal.Compare(ctx, op, x, a.backends.cpu, gpus...)
		}
		if err != nil {
			return nil, nil, err
		}
		results = append(results, rows...)
	}
	if !slices.ContainsFunc(results, func(c signal.Comparison) bool { return c.Err == nil }) {
		return nil, nil, results[0].Err
	}
	return results, notes, nil
}

func (a *app) drawComparisons(info signal.Info, results []signal.Comparison, gpus []signal.Backend, notes []string) {
	c := a.console
	c.heading(info.Name, label.Source(info))
	c.blank()
	table := present.ComparisonTable(c.theme, results)
	table.Spare = []int{slices.Index(table.Header, "encode")}
	c.tables(table)
	c.blank()
	a.describeDevices(gpus)
	c.note("Error is ‖out − ref‖/‖ref‖ against float64. Times are the best of a few runs, set-up apart.")
	c.note(notes...)
	for _, result := range results {
		if result.Err != nil {
			c.warn(info.Name, []string{string(result.Op) + " on " + label.Backend(result) + ": " + result.Err.Error()})
		}
	}
}

// describeDevices names the hardware behind the CPU and each GPU.
func (a *app) describeDevices(gpus []signal.Backend) {
	for _, b := range append([]signal.Backend{a.backends.cpu}, gpus...) {
		device := b.Device()
		a.console.heading(device.Backend, device.Name+emulationNote(device.Emulated))
	}
}

func emulationNote(emulated bool) string {
	if emulated {
		return " (emulated on the CPU)"
	}
	return ""
}
