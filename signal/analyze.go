package signal

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Analyze returns the spectrum of each channel of src, which it reads once and in
// bounded memory. If ctx ends first it returns ctx's error, together with the
// Partial result so far if there is one.
func Analyze(ctx context.Context, backend Backend, src Source, settings Settings) (*Spectrum, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	settings = settings.withDefaults()
	var report reporter
	if settings.Progress != nil {
		report = func(done, total int64, sofar func() *periodogram) {
			settings.Progress(Progress{done, total, func() *Spectrum { return sofar().spectrum(settings) }})
		}
	}
	p, err := estimate(ctx, backend, src, settings, report)
	if err == nil && settings.Size == 0 && p.wantsWhole() {
		settings.longest = int(p.Frames)
		p, err = estimate(ctx, backend, src, settings, report)
	}
	if p == nil {
		return nil, err
	}
	return p.spectrum(settings), err
}

// longestWhole is the most values that are taken whole for the sake of a slow signal.
const longestWhole = 1 << 24

// wantsWhole reports whether a long record holds so few cycles, as a deep capture
// from an oscilloscope may, that it should be read again as one segment.
func (p *periodogram) wantsWhole() bool {
	limit := int64(longestWhole)
	if p.Info.FullScale {
		limit = segmentValues
	}
	if p.Segments == 1 || p.average != Mean || p.Info.Stream || p.Info.Times != nil || p.Frames*int64(p.Info.Format.Width()*p.Pad) > limit {
		return false
	}
	return slices.ContainsFunc(p.channels, func(c channelPower) bool {
		lobe := p.taper.lobe()
		return p.powerBetween(&c, lobe, 4*lobe) > p.powerBetween(&c, 4*lobe, math.Inf(1))
	})
}

// powerBetween totals a channel's power from one distance from DC up to another, in bins.
func (p *periodogram) powerBetween(c *channelPower, from, to float64) (sum float64) {
	pad := float64(p.Pad)
	for bin, last := p.bins(Range{-to * pad * p.step(), to * pad * p.step()}); bin <= last; bin++ {
		if d := math.Abs(float64(bin)); d >= from*pad && d < to*pad {
			sum += p.sides(bin) * c.power[p.index(bin)]
		}
	}
	return sum
}

// A reporter is told how far a pass has come, and how to see the result so far.
type reporter func(done, total int64, sofar func() *periodogram)

// estimate returns the periodogram of src. It may return a partial one with an error.
func estimate(ctx context.Context, backend Backend, src Source, s Settings, report reporter) (*periodogram, error) {
	if src.Info().Times != nil {
		return estimateUneven(ctx, backend, src, s, report)
	}
	e, err := openExcerpt(ctx, src, s.Time)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if err := s.checkRanges(e.info); err != nil {
		return nil, err
	}
	w, err := newWelch(backend, e, s)
	if err != nil {
		return nil, err
	}
	return w.pass(report)
}

// checkRanges fails if a range of frequencies misses the spectrum.
func (s Settings) checkRanges(info Info) error {
	if _, err := info.frequencies("frequency range", s.Frequency); err != nil {
		return err
	}
	_, err := info.frequencies("band", s.Band)
	return err
}

// bins returns the first and last bin within a range, or else the nearest bin.
// Those below the centre of an IQ spectrum are negative.
func (p *periodogram) bins(r Range) (first, last int) {
	n := p.points()
	lowest, highest := 0, n/2
	if p.Info.Format.Complex {
		lowest, highest = -(n / 2), (n-1)/2
	}
	from, to := r.bounds()
	clamp := func(bin float64) int { return int(min(max(bin, float64(lowest)), float64(highest))) }
	first, last = clamp(math.Ceil(from/p.step()-1e-6)), clamp(math.Floor(to/p.step()+1e-6))
	if first > last {
		first = clamp(math.Round((from + to) / 2 / p.step()))
		return first, first
	}
	return first, last
}

// index returns where a channel's power holds a bin. Any bin has a place, since
// spectra repeat and a real signal's is symmetric.
func (p *periodogram) index(bin int) int {
	n := p.points()
	if bin < 0 || bin >= n {
		bin = (bin%n + n) % n
	}
	if !p.Info.Format.Complex && bin > n/2 {
		return n - bin
	}
	return bin
}

// sides returns how many bins of the two-sided spectrum a bin stands for.
func (p *periodogram) sides(bin int) float64 {
	if p.Info.Format.Complex || bin == 0 || 2*bin == p.points() {
		return 1
	}
	return 2
}

// withOffset returns the power in a bin, the channel's offset included.
func (p *periodogram) withOffset(c *channelPower, bin int) float64 {
	power := c.power[p.index(bin)]
	if i := bin + len(c.offset)/2; i >= 0 && i < len(c.offset) {
		return max(0, power+c.offset[i])
	}
	return power
}

// calibration returns the function that turns |X|² into a scale.
func (p *periodogram) calibration(c *channelPower, scale Scale) func(power, sides float64) float64 {
	tone := 1 / (p.taper.s1 * p.taper.s1)
	switch scale {
	case Power:
		return func(power, sides float64) float64 { return sides * power * tone }
	case PSD:
		density := p.noiseGain(c) / (p.rate * p.taper.s2)
		return func(power, sides float64) float64 { return sides * power * density }
	}
	return func(power, sides float64) float64 { return sides * math.Sqrt(power*tone) }
}

// noiseGain returns what turns a channel's power into the mean power of noise.
func (p *periodogram) noiseGain(c *channelPower) float64 {
	if p.average == Median {
		return c.noiseGain / medianBias(p.Segments)
	}
	return c.noiseGain
}

// meanSquare returns the part of a channel's mean square that lies in a range.
func (p *periodogram) meanSquare(c *channelPower, r Range) float64 {
	sum := 0.0
	for bin, last := p.bins(r); bin <= last; bin++ {
		sum += p.sides(bin) * p.withOffset(c, bin)
	}
	return sum * p.noiseGain(c) / (float64(p.points()) * p.taper.s2)
}

// spectrum calibrates the periodogram and finds its peaks.
func (p *periodogram) spectrum(settings Settings) *Spectrum {
	first, last := p.bins(settings.Frequency)
	s := &Spectrum{Run: p.Run, Scale: settings.Scale, Average: p.average, FirstBin: first, Step: p.step()}
	band := settings.Band
	if band == (Range{}) {
		band = settings.Frequency
	}
	s.Band = band.within(Range{-p.rate / 2, p.rate / 2})
	if !p.Info.Format.Complex {
		s.Band.From = max(s.Band.From, 0)
	}
	s.Channels = make([]Trace, len(p.channels))
	warnings := make([][]string, len(p.channels))
	inParallel(len(p.channels), p.points(), func(channel int) {
		c := &p.channels[channel]
		trace := Trace{Channel: p.Info.Channels[channel], Values: make([]float64, last-first+1), BandPower: p.meanSquare(c, band)}
		calibrate := p.calibration(c, s.Scale)
		for i := range trace.Values {
			trace.Values[i] = calibrate(p.withOffset(c, first+i), p.sides(first+i))
		}
		if settings.Peaks != NoPeaks {
			trace.Peaks, warnings[channel] = p.peaks(channel, settings)
		}
		s.Channels[channel] = trace
	})
	s.Warnings = slices.Concat(s.Warnings, slices.Concat(warnings...))
	return s
}

// inParallel calls work for 0 to n-1, on several cores if each call has enough
// values to go through.
func inParallel(n, values int, work func(i int)) {
	workers := min(n, runtime.GOMAXPROCS(0))
	if workers < 2 || values < 1<<15 {
		for i := range n {
			work(i)
		}
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	group.Wait()
}
