package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/spectrum/spectrum/samples"
	"github.com/spectrum/spectrum/tui/plot"
)

func (a *app) samplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "samples",
		Short: "List the built-in signals",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			var table plot.Table
			for _, sample := range samples.All() {
				table.Rows = append(table.Rows, []plot.Span{
					{Text: sample.Name, Style: a.console.theme.Accent}, {Text: sample.About, Style: a.console.theme.Text},
				})
			}
			a.console.tables(table)
		},
	}
}

// completeSource offers the samples once their prefix has been typed, and otherwise files.
func completeSource(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, sample := range samples.All() {
		if strings.HasPrefix(typed, samples.Prefix) && strings.HasPrefix(sample.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(sample.Name, sample.About))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
