package signal_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/spectrum/spectrum/signal"
)

// music adds a bass line and two melodies, of decaying notes with overtones.
func (w wave) music(r *rand.Rand) wave {
	for _, lowest := range []float64{[]float64{65.41, 82.41, 110}[r.IntN(3)], 220, 523.25} {
		beat := between(r, 0.2, 0.6)
		for start := 0.0; start*w.rate < float64(len(w.x)); start += beat {
			hz := lowest * math.Exp2([]float64{0, 2, 3, 5, 7, 9, 10, 12}[r.IntN(8)]/12)
			for n := 1.0; n <= 4; n++ {
				z, turn := cmplx.Rect(0.13/n, 7*r.Float64()), cmplx.Rect(math.Exp(-5/beat/w.rate), 2*math.Pi*n*hz/w.rate)
				for i := int(start * w.rate); i < min(int((start+beat)*w.rate), len(w.x)); i++ {
					w.x[i] += real(z) * min(1, (float64(i)/w.rate-start)/0.02, (start+beat-float64(i)/w.rate)/0.02)
					z *= turn
				}
			}
		}
	}
	return w
}

func TestHumUnderMusic(t *testing.T) {
	skipIfShort(t)
	variations(t, 4, func(t *testing.T, r *rand.Rand) {
		rate := []float64{44100, 48000, 16000}[r.IntN(3)]
		hz, amplitude := 49.97+10*float64(r.IntN(2)), math.Pow(10, -46.0/20)
		w := newWave(int(30*rate), rate).music(r).noise(r, 0.003)
		for n := 1.0; n <= 3; n++ {
			w.tone(n*hz, amplitude/n, 7*r.Float64())
		}
		s := analyze(t, pcm(w), signal.Settings{})
		hum := peakNear(t, s, hz, 0.03)
		near(t, "level", hum.DB, -46, 0.2)
		for n := 1; n <= 3; n++ {
			if p := peakNear(t, s, float64(n)*hz, 0.1); p.Family == 0 || p.Family != hum.Family || p.Harmonic != n {
				t.Errorf("harmonic %d is %+v, want it in family %d", n, p, hum.Family)
			}
		}
		warns(t, s.Warnings)
	})
}

func TestTheSwellOfAnEndlessGlideIsNoBurst(t *testing.T) {
	w := newWave(20*8000, 8000).noise(seeded(1), 0.001).add(func(t float64) float64 {
		return (0.1 + 0.2*math.Exp(-(t-10)*(t-10))) * math.Sin(2*math.Pi*(500*t+25*t*t))
	})
	if bursts := spectrogram(t, pcm(w), signal.SpectrogramSettings{}).Bursts; len(bursts) > 0 {
		t.Errorf("bursts %+v", bursts)
	}
}

func TestHumIsNotImagined(t *testing.T) {
	skipIfShort(t)
	variations(t, 4, func(t *testing.T, r *rand.Rand) {
		w := newWave(8000*(5+r.IntN(40)), 8000).music(r).noise(r, 0.001).tone([]float64{49.4, 58.27, 66, 1}[r.IntN(4)], 0.05, 0)
		for _, p := range analyze(t, pcm(w), signal.Settings{Peaks: 1000}).Channels[0].Peaks {
			if !p.Broad && (math.Abs(p.Hz-50) < 0.3 || math.Abs(p.Hz-60) < 0.3) {
				t.Errorf("hum %+v", p)
			}
		}
	})
}

func TestHumBesideADrone(t *testing.T) {
	w := newWave(20*8000, 8000).music(seeded(2)).tone(55, 0.08, 0).tone(49.97, 0.005, 1).tone(149.91, 0.001, 2)
	s := analyze(t, pcm(w), signal.Settings{})
	if third := peakNear(t, s, 149.91, 0.03); third.Harmonic != 3 || third.Family != peakNear(t, s, 49.97, 0.01).Family {
		t.Errorf("the third harmonic is %+v", third)
	}
}

func TestDriftingHumKeepsItsLevel(t *testing.T) {
	skipIfShort(t)
	w := newWave(30*44100, 44100).noise(seeded(1), 0.01).add(func(t float64) float64 {
		return 0.005 * math.Sin(2*math.Pi*(49.98*t+0.0008*t*t))
	})
	near(t, "level", peakNear(t, analyze(t, pcm(w), signal.Settings{}), 50, 0.02).DB, db(0.005), 0.2)
}

func TestConverterWithAliasedHarmonics(t *testing.T) {
	variations(t, 24, func(t *testing.T, r *rand.Rand) {
		const rate = 1e6
		bits, n := 12+4*r.IntN(2), []int{2048, 4096, 10_000, 65536}[r.IntN(4)]
		lsb, hz := math.Ldexp(1, 1-bits), between(r, 0.13, 0.16)*rate
		tone := newWave(n, rate).tone(hz, 0.9, r.Float64())
		distortion, power := newWave(n, rate), 0.0
		for order := 2.0; order <= 5; order++ {
			amplitude := lsb * between(r, 0.3, 2)
			distortion.tone(order*hz, amplitude, 7*r.Float64())
			power += amplitude * amplitude / 2
		}
		codes, rest := newWave(n, rate), 0.0
		for i := range codes.x {
			code := math.Round((tone.x[i]+distortion.x[i])/lsb + 0.4*r.NormFloat64())
			miss := code*lsb - tone.x[i]
			codes.x[i], rest = code+1/lsb, rest+miss*miss/float64(n)
		}
		m := measure(t, codes.source(), signal.Settings{})
		got := m.Channels[0].Tone
		near(t, "frequency", got.Hz, hz, 0.01)
		near(t, "SINAD", got.SINAD, 10*math.Log10(0.405/rest), 0.2)
		near(t, "THD", got.THD, 10*math.Log10(power/0.405), 0.3)
		near(t, "ENOB", got.ENOB, (got.SINAD-1.76)/6.02, 1e-9)
		if third, fourth := got.Harmonics[1], got.Harmonics[2]; third.Aliased || !fourth.Aliased {
			t.Errorf("harmonics %+v, want aliases from the fourth on", got.Harmonics)
		}
		near(t, "fourth harmonic", got.Harmonics[2].Hz, rate-4*hz, 0.1)
		warns(t, m.Warnings)
	})
}

func TestPhoneLogWithJitterAndGaps(t *testing.T) {
	bothPrecisions(t, func(t *testing.T, backend signal.Backend) {
		variations(t, 8, func(t *testing.T, r *rand.Rand) {
			seconds, jitter := between(r, 10, 60), between(r, 0.0003, 0.002)
			gap := between(r, 0.2, 0.7) * seconds
			times, values := []float64{0}, []float64{9.81}
			for tick := 0.01; tick < seconds; tick += 0.01 {
				if at := tick + between(r, -jitter, jitter); r.Float64() > 0.03 && (at < gap || at > gap+1.5) {
					times = append(times, at)
					values = append(values, 9.81+0.3*math.Sin(2*math.Pi*23.4*at)+0.05*r.NormFloat64())
				}
			}
			s := must(signal.Analyze(t.Context(), backend, stamped(times, values), signal.Settings{}))
			near(t, "frequency", strongest(t, s).Hz, 23.4, 0.02)
			near(t, "amplitude", strongest(t, s).Amplitude, 0.3, 0.009)
			near(t, "DC", s.Channels[0].Values[0], 9.81, 0.01)
			if peaks := s.Channels[0].Peaks; len(peaks) > 1 {
				t.Errorf("ghost peaks: %+v", peaks[1:])
			}
			warns(t, s.Warnings, "gaps")
		})
	})
}

// radio returns 4 s of cu8 noise with a DC spike, and a burst of that power over the noise's.
func radio(r *rand.Rand, start, hz, power float64) signal.Source {
	const rate, sigma = 1_024_000, 12.0
	data := make([]byte, 2*4*rate)
	for i := range len(data) / 2 {
		z := complex(127.5+5+sigma*r.NormFloat64(), 127.5-3+sigma*r.NormFloat64())
		if t := float64(i) / rate; t >= start && t < start+0.004 {
			z += cmplx.Rect(sigma*math.Sqrt(2*power), 2*math.Pi*hz*t)
		}
		data[2*i], data[2*i+1] = byte(real(z)+0.5), byte(imag(z)+0.5)
	}
	format := signal.Format{Encoding: signal.U8, Channels: 1, Complex: true, Zero: 127.5, Step: 1 / 127.5}
	return signal.FromFrames(signal.Info{Format: format, Rate: rate, FullScale: true}, data)
}

func TestWeakBurstInRadioNoise(t *testing.T) {
	skipIfShort(t)
	variations(t, 3, func(t *testing.T, r *rand.Rand) {
		start := between(r, 0.1, 3.9)
		src := radio(r, start, -310e3, between(r, 0.04, 0.9))
		for _, src := range []signal.Source{src, &pipe{Source: src}} {
			s := spectrogram(t, src, signal.SpectrogramSettings{Columns: 80, Rows: 40})
			if len(s.Bursts) != 1 {
				t.Fatalf("bursts %+v, want one", s.Bursts)
			}
			tolerance := 0.0007
			if s.Info.Stream {
				tolerance = 0.002
			}
			near(t, "start", s.Bursts[0].Start, start, tolerance)
			near(t, "duration", s.Bursts[0].Duration, 0.004, 1.5*tolerance)
			near(t, "frequency", s.Bursts[0].Hz, -310e3, 500)
			warns(t, s.Warnings)
		}
		if bursts := spectrogram(t, radio(r, 0, 0, 0), signal.SpectrogramSettings{}).Bursts; len(bursts) > 0 {
			t.Errorf("bursts in pure noise: %+v", bursts)
		}
	})
}

func TestBandEdgeOfLossyAudio(t *testing.T) {
	variations(t, 3, func(t *testing.T, r *rand.Rand) {
		edge := between(r, 11_000, 20_000)
		lowpassed := newWave(1<<18, 44100).shaped(r, func(hz float64) float64 {
			return min(max((edge-hz)/100+0.5, 0), 1) * 0.3 / (1 + hz/300)
		})
		c := measure(t, pcm(lowpassed.tone(440, 0.2, 0)), signal.Settings{}).Channels[0]
		if near(t, "band edge", c.BandEdge, edge, 120); !c.BandLimited {
			t.Error("the band is not said to be limited")
		}
		fading := newWave(1<<18, 44100).shaped(r, func(hz float64) float64 { return 9e-6 * math.Pow(10, 4*(1-hz/16000)) })
		near(t, "where a fading sound meets its floor", measure(t, pcm(fading), signal.Settings{}).Channels[0].BandEdge, 15_700, 400)
		c = measure(t, pcm(newWave(1<<18, 44100).pink(r).tone(15_000, 0.3, 0)), signal.Settings{}).Channels[0]
		if c.BandLimited || c.BandEdge != 22050 {
			t.Errorf("full-band sound has an edge at %g Hz", c.BandEdge)
		}
	})
}

func TestMillivoltOnTenKilovolts(t *testing.T) {
	bothPrecisions(t, func(t *testing.T, backend signal.Backend) {
		variations(t, 3, func(t *testing.T, r *rand.Rand) {
			hz := between(r, 20, 400)
			for _, n := range lengths(1000+r.IntN(9000), 600_000) {
				src := newWave(n, 1000).tone(hz, 1e-3, r.Float64()).offset(1e4).source()
				for _, settings := range []signal.Settings{{}, {Size: 512}, {Size: 500, Average: signal.MaxHold}} {
					s := must(signal.Analyze(t.Context(), backend, src, settings))
					near(t, "amplitude", strongest(t, s).Amplitude, 1e-3, 1e-6)
					near(t, "frequency", strongest(t, s).Hz, hz, 0.01)
					near(t, "DC", s.Channels[0].Values[0], 1e4, 1e-3)
					warns(t, s.Warnings)
				}
			}
		})
	})
}
