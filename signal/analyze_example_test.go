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

func ExampleMeasure() {
	samples := make([]float64, 8192)
	for i := range samples {
		samples[i] = math.Round(2047 * math.Sin(0.7853*float64(i))) // an ideal 12-bit converter
	}
	m, err := signal.Measure(context.Background(), cpu.New(), signal.FromSamples(samples, 1e6), signal.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("SINAD %.0f dB, ENOB %.1f\n", m.Channels[0].Tone.SINAD, m.Channels[0].Tone.ENOB)
	// Output: SINAD 74 dB, ENOB 12.0
}

func ExampleNewSpectrogram() {
	samples := make([]float64, 80_000)
	for i := 24_000; i < 28_000; i++ {
		samples[i] = math.Sin(2 * math.Pi * 1200 * float64(i) / 8000)
	}
	s, err := signal.NewSpectrogram(context.Background(), cpu.New(), signal.FromSamples(samples, 8000), signal.SpectrogramSettings{})
	if err != nil {
		log.Fatal(err)
	}
	for _, burst := range s.Bursts {
		fmt.Printf("%.0f Hz for %.1f s from %.1f s\n", burst.Hz, burst.Duration, burst.Start)
	}
	// Output: 1200 Hz for 0.5 s from 3.0 s
}
