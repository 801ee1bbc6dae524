package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/spectrum/spectrum/tui"
)

func (a *app) learnCommand() *cobra.Command {
	return a.addFlags(&cobra.Command{
		Use:   "learn [SOURCE]",
		Short: "Learn how a GPU computes an FFT",
		Long:  "Open eight lessons on how a GPU computes an FFT. They can use a signal of your own.\n\n" + sourcesHelp,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, sources []string) error {
			if !a.console.terminal {
				return errors.New("the lessons are interactive: run them in a terminal")
			}
			return a.interact(cmd, sources, tui.Learn)
		},
	}, a.inputFlags, a.backendFlags, a.linesFlag)
}
