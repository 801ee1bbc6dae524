package signal_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
)

func ExampleAnalyze() {
	samples := make([]float64, 4800)
	for i := range samples {
		t := float64(i) / 48000
		samples[i] = 0.5*math.Sin(2*math.Pi*997*t) + 0.01*math.Sin(2*math.Pi*2991*t)
	}
	spectrum, err := signal.Analyze(context.Background(), cpu.New(), signal.FromSamples(samples, 48000), signal.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	for _, peak := range spectrum.Channels[0].Peaks {
		fmt.Printf("%.2f Hz, amplitude %.4f, harmonic %d\n", peak.Hz, peak.Amplitude, peak.Harmonic)
	}
	// Output:
	// 997.00 Hz, amplitude 0.5000, harmonic 1
	// 2991.00 Hz, amplitude 0.0100, harmonic 3
}
