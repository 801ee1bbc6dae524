package plot_test

import (
	"fmt"

	"github.com/charmbracelet/colorprofile"

	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// One bin in ten thousand keeps its full height.
func Example() {
	levels := make([]float64, 10_000)
	levels[2500] = 1

	c := plot.NewCanvas(50, 10, theme.New(colorprofile.NoTTY, true))
	plot.Chart{
		X:      plot.Linear(0, 20_000, "Hz"),
		Y:      plot.Linear(0, 1.25, "V"),
		Series: []plot.Series{{Y: levels, Step: 2, Shape: plot.Crest}},
		Marks:  []plot.Mark{{X: 5000, Y: 1, Label: "5 kHz"}},
		Lines:  true,
	}.Draw(c.Box("Spectrum"))
	fmt.Println(c)
	// Output:
	// ╭─ Spectrum ─────────────────────────────────────╮
	// │     │          ▾ 5 kHz                         │
	// │    1┤·         ╭╮         ·         ·         ·│
	// │     │          ││                              │
	// │  0.5┤·         ││         ·         ·         ·│
	// │     │          ││                              │
	// │    0┤──────────╯╰──────────────────────────────│
	// │     ╰┬─────────┬──────────┬─────────┬─────────┬│
	// │    V 0 Hz    5 kHz     10 kHz    15 kHz  20 kHz│
	// ╰────────────────────────────────────────────────╯
}
