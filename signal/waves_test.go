package signal_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

var onCPU = cpu.New()

// singleOnly is a backend without float64, as Metal is.
type singleOnly struct{ signal.Backend }

func (b singleOnly) Device() signal.Device { return signal.Device{Backend: "single"} }
func (b singleOnly) Engine() tensor.Engine { return singleEngine{b.Backend.Engine()} }

func (b singleOnly) Transform64(context.Context, signal.Op, []complex128, []complex128) (signal.Timing, error) {
	return signal.Timing{}, signal.ErrNoDouble
}

func (b singleOnly) Power(ctx context.Context, job signal.PowerJob, r io.Reader, emit func(signal.PowerRow) error) (signal.Timing, error) {
	if job.Double {
		return signal.Timing{}, signal.ErrNoDouble
	}
	return b.Backend.Power(ctx, job, r, emit)
}

type singleEngine struct{ tensor.Engine }

func (singleEngine) Double() bool { return false }

func bothPrecisions(t *testing.T, test func(t *testing.T, backend signal.Backend)) {
	t.Run("float64", func(t *testing.T) { test(t, onCPU) })
	t.Run("float32", func(t *testing.T) { test(t, singleOnly{onCPU}) })
}

// variations runs a test with n seeds, or one under -short.
func variations(t *testing.T, n int, test func(t *testing.T, r *rand.Rand)) {
	if testing.Short() {
		n = 1
	}
	for seed := range n * manyMore {
		t.Run("", func(t *testing.T) { test(t, seeded(seed)) })
	}
}

// manyMore multiplies the seeds, for a longer search.
var manyMore = max(1, must(strconv.Atoi(cmp.Or(os.Getenv("SPECTRUM_TEST_SEEDS"), "1"))))

// lengths returns those to test, less the long ones under -short.
func lengths(all ...int) []int {
	return slices.DeleteFunc(all, func(n int) bool { return testing.Short() && n > 200_000 })
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a long record")
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 5)) }

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

// A wave is samples under construction.
type wave struct {
	x    []float64
	rate float64
}

func newWave(n int, rate float64) wave { return wave{make([]float64, n), rate} }

func (w wave) add(f func(t float64) float64) wave {
	for i := range w.x {
		w.x[i] += f(float64(i) / w.rate)
	}
	return w
}

func (w wave) tone(hz, amplitude, phase float64) wave {
	return w.burst(0, math.Inf(1), hz, amplitude, phase)
}

func (w wave) burst(start, seconds, hz, amplitude, phase float64) wave {
	first := int(start * w.rate)
	z, turn := cmplx.Rect(amplitude, phase), cmplx.Rect(1, 2*math.Pi*hz/w.rate)
	for i := first; i < len(w.x) && float64(i-first) < seconds*w.rate; i++ {
		w.x[i] += real(z)
		z *= turn
	}
	return w
}

func (w wave) offset(v float64) wave { return w.add(func(float64) float64 { return v }) }

func (w wave) noise(r *rand.Rand, rms float64) wave {
	return w.add(func(float64) float64 { return rms * r.NormFloat64() })
}

// shaped adds noise whose amplitude follows gain. The length is best a power of two.
func (w wave) shaped(r *rand.Rand, gain func(hz float64) float64) wave {
	n := len(w.x)
	bins := make([]complex128, n/2+1)
	for k := 1; k < n/2; k++ {
		g := gain(float64(k)*w.rate/float64(n)) / math.Sqrt(float64(2*n))
		bins[k] = complex(g*r.NormFloat64(), g*r.NormFloat64())
	}
	for i, v := range fourier.NewFFT(n).Sequence(nil, bins) {
		w.x[i] += v
	}
	return w
}

func (w wave) pink(r *rand.Rand) wave {
	return w.shaped(r, func(hz float64) float64 { return 0.02 * math.Sqrt(w.rate/hz) })
}

func (w wave) source() signal.Source { return signal.FromSamples(w.x, w.rate) }

// pcm returns 16-bit audio with a channel for each wave.
func pcm(waves ...wave) signal.Source {
	var data []int16
	for i := range waves[0].x {
		for _, w := range waves {
			data = append(data, int16(min(max(math.Round(w.x[i]*32768), -32768), 32767)))
		}
	}
	info := signal.Info{Format: signal.PCM(signal.S16, len(waves)), Rate: waves[0].rate, FullScale: true, Audio: true}
	return signal.FromFrames(info, raw.Bytes(data))
}

func iq(z []complex128, rate float64) signal.Source {
	format := signal.Format{Encoding: signal.F64, Channels: 1, Complex: true, Step: 1}
	return signal.FromFrames(signal.Info{Format: format, Rate: rate}, raw.Bytes(z))
}

func stamped(times, values []float64) signal.Source {
	rate := float64(len(times)-1) / times[len(times)-1]
	return signal.FromFrames(signal.Info{Format: signal.PCM(signal.F64, 1), Rate: rate, Times: times}, raw.Bytes(values))
}

// A pipe yields a source once, in reads that split frames, with no length told.
type pipe struct {
	signal.Source
	used  bool
	atEnd func() // called in place of ending
}

func (p *pipe) Info() signal.Info {
	info := p.Source.Info()
	info.Frames, info.Stream, info.Seekable = signal.UnknownLength, true, false
	return info
}

func (p *pipe) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	if p.used {
		return nil, signal.ErrConsumed
	}
	p.used = true
	r, err := p.Source.Frames(ctx, first)
	return pipeReader{r, ctx, p}, err
}

type pipeReader struct {
	io.ReadCloser
	ctx  context.Context
	pipe *pipe
}

func (r pipeReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p[:min(len(p), 4093)])
	if errors.Is(err, io.EOF) && r.pipe.atEnd != nil {
		r.pipe.atEnd()
		return n, r.ctx.Err()
	}
	return n, err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func analyze(t *testing.T, src signal.Source, settings signal.Settings) *signal.Spectrum {
	t.Helper()
	return must(signal.Analyze(t.Context(), onCPU, src, settings))
}

func measure(t *testing.T, src signal.Source, settings signal.Settings) *signal.Measurements {
	t.Helper()
	return must(signal.Measure(t.Context(), onCPU, src, settings))
}

func spectrogram(t *testing.T, src signal.Source, settings signal.SpectrogramSettings) *signal.Spectrogram {
	t.Helper()
	return must(signal.NewSpectrogram(t.Context(), onCPU, src, settings))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g ± %.2g", what, got, want, tolerance)
	}
}

func strongest(t *testing.T, s *signal.Spectrum) signal.Peak {
	t.Helper()
	if len(s.Channels[0].Peaks) == 0 {
		t.Fatalf("no peaks; warnings %q", s.Warnings)
	}
	return s.Channels[0].Peaks[0]
}

func peakNear(t *testing.T, s *signal.Spectrum, hz, tolerance float64) signal.Peak {
	t.Helper()
	peaks := s.Channels[0].Peaks
	i := slices.IndexFunc(peaks, func(p signal.Peak) bool { return math.Abs(p.Hz-hz) <= tolerance })
	if i < 0 {
		t.Fatalf("no peak within %g of %g Hz, where the level is %.1f dB, in %+v", tolerance, hz, s.DB(s.Channels[0].Values[s.Index(hz)]), peaks)
	}
	return peaks[i]
}

// warns checks that there is one warning for each word, and no other.
func warns(t *testing.T, warnings []string, words ...string) {
	t.Helper()
	if !slices.EqualFunc(warnings, words, strings.Contains) {
		t.Errorf("warnings %q, want %q", warnings, words)
	}
}

func db(amplitude float64) float64 { return 20 * math.Log10(amplitude) }
