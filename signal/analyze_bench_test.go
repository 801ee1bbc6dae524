package signal_test

import (
	"testing"

	"github.com/spectrum/spectrum/signal"
)

func longAudio() signal.Source {
	const frames = 1 << 23
	return pcm(newWave(frames, 48000).tone(997, 0.3, 0).noise(seeded(1), 0.05), newWave(frames, 48000).noise(seeded(2), 0.1))
}

// BenchmarkAnalyzeLiveBlock is the fixed cost that a live display pays for each frame.
func BenchmarkAnalyzeLiveBlock(b *testing.B) {
	src := pcm(newWave(8192, 48000).tone(997, 0.3, 0).noise(seeded(1), 0.05))
	for b.Loop() {
		must(signal.Analyze(b.Context(), onCPU, src, signal.Settings{Size: 4096}))
	}
}

func BenchmarkAnalyzeLong(b *testing.B) {
	src := longAudio()
	for name, size := range map[string]int{"default": 0, "4096": 4096} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(signal.Analyze(b.Context(), onCPU, src, signal.Settings{Size: size}))
			}
		})
	}
}

func BenchmarkSpectrogram(b *testing.B) {
	src := longAudio()
	for b.Loop() {
		must(signal.NewSpectrogram(b.Context(), onCPU, src, signal.SpectrogramSettings{}))
	}
}
