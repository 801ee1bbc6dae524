package mic_test

import (
	"context"
	"fmt"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/mic"
)

// The strongest tones in the next second of sound.
func Example() {
	ctx := context.Background()
	src, err := mic.Open(ctx, 48_000)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer src.Close()

	spectrum, err := signal.Analyze(ctx, cpu.New(), src, signal.Settings{Time: signal.Range{To: 1}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, peak := range spectrum.Channels[0].Peaks {
		fmt.Printf("%.1f Hz %s\n", peak.Hz, peak.Note)
	}
}
