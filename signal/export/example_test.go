package export_test

import (
	"context"
	"log"
	"os"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
)

func ExampleSpectra() {
	src := signal.FromSamples([]float64{3, 1, -1, 1}, 8)
	spectrum, err := signal.Analyze(context.Background(), cpu.New(), src, signal.Settings{Size: 4, Window: signal.Rectangular})
	if err != nil {
		log.Fatal(err)
	}
	// Save(ctx, "spectrum.png") would write a figure instead.
	if err := export.Spectra(signal.View{}, spectrum).Write(os.Stdout, ".csv"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// frequency (Hz),ch1
	// 0,1
	// 2,2
	// 4,0
}
