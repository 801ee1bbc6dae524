package signal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"sort"

	"github.com/spectrum/spectrum/internal/text"
)

// A sineFitter fits a sinusoid to uneven samples at every frequency of a grid
// (the Lomb-Scargle method), one segment of time after another.
//
// With weights w, S = Σ w·y·exp(-iθ), S1 = Σ w and S2 = Σ w·exp(-2iθ), the best
// A·exp(iθ) + conj(A·exp(iθ)) has A = (S·S1 - conj(S)·S2)/(S1² - |S2|²).
// Each sum, at all frequencies, costs one FFT.
type sineFitter struct {
	*uneven
	backend Backend
	run     *Run
	taper   *taper
	points  int
	mesh    []complex128
	narrow  []complex64
}

// leastSquares returns the periodogram of the record, with no resampling.
func (u *uneven) leastSquares(ctx context.Context, backend Backend, s Settings) (*periodogram, error) {
	even := u.info
	even.Rate = 1 / u.step
	if err := s.checkRanges(even); err != nil {
		return nil, err
	}
	steps := math.Round(u.duration()/u.step) + 1
	size := s.Size
	if longest := defaultLongest(even, s); size == 0 {
		if size = longest; steps > float64(longest) {
			size /= 2
		}
	}
	size = int(max(min(float64(size), steps), 2))
	if s.Size == 0 && size <= 1<<16 {
		s.Pad = max(s.Pad, 4) // gaps change the shape of a peak, so its top is found by padding
	}
	if size*s.Pad > MaxSize/2 {
		return nil, fmt.Errorf("uneven samples take at most %s points: pad less, or use a smaller size", text.Count(MaxSize/2))
	}
	p := &periodogram{taper: cachedTaper(s.Window, size), average: s.Average, rate: even.Rate}
	p.Run = Run{
		Info: even, Size: size, Hop: hop(size, s.Overlap), Pad: s.Pad, Window: s.Window, Double: backend.Device().Double,
		RBW:        even.Rate * p.taper.enbw() / float64(size),
		Inferences: append(slices.Clip(even.Inferences), "the spectrum is a least-squares fit at the samples' own times, up to half of their usual rate of "+even.spell(even.Rate)),
		Warnings:   u.warnings(),
	}
	f := &sineFitter{uneven: u, backend: backend, run: &p.Run, taper: p.taper, points: p.points(), mesh: make([]complex128, 2*p.points())}
	for channel := range even.Format.Channels {
		c, combined, err := f.channel(ctx, channel, s.Average, steps)
		if err != nil {
			return nil, err
		}
		p.channels, p.Segments = append(p.channels, c), max(p.Segments, combined)
	}
	if p.Segments == 0 {
		return nil, errors.New("no segment holds enough samples: use a larger size")
	}
	p.independent = p.taper.independent(float64(p.Segments), p.Hop)
	return p, nil
}

// sample returns one value of a channel, and whether it is there.
func (u *uneven) sample(channel, frame int) (complex128, bool) {
	format := u.info.Format
	v := complex(u.values[frame*format.Width()+channel], 0)
	if format.Complex {
		v = complex(u.values[frame*format.Width()+2*channel], u.values[frame*format.Width()+2*channel+1])
	}
	return v, finite(real(v) + imag(v))
}

// channel combines the segments of one channel, which span that many steps evenly.
func (f *sineFitter) channel(ctx context.Context, channel int, average Average, steps float64) (channelPower, int64, error) {
	size := float64(len(f.taper.values))
	bins := PowerJob{Format: f.info.Format, Size: f.points}.Bins()
	combined, row := newCombiner(average, bins), make([]float64, bins)
	last := math.Ceil((steps - size) / float64(f.run.Hop))
	stride := (steps - size) / max(last, 1) * f.step
	c := channelPower{noiseGain: 1}
	var offset, noise float64
	for n := 0.0; n <= last; n++ {
		start := f.times[0] - f.step/2 + n*stride
		frames := span{sort.SearchFloat64s(f.times, start), sort.SearchFloat64s(f.times, start+size*f.step)}
		if frames.from == frames.to && frames.to < len(f.times) {
			n = max(n, math.Floor((f.times[frames.to]-f.times[0]-size*f.step)/stride)) // leap over the gap
		}
		s := f.gather(channel, frames, start)
		if len(s.at) < 3 || s.s1 == 0 {
			continue
		}
		if err := f.fit(ctx, row, s); err != nil {
			return c, 0, err
		}
		weight := s.s1 * s.s1 / s.s2
		combined.add(row, 1, weight)
		offset, noise = offset+weight*squared(s.mean), noise+1
		c.gaps = gaps{max(c.gaps.count, s.gaps.count), max(c.gaps.share, s.gaps.share)}
	}
	if c.power = row; combined.segments == 0 {
		return c, 0, nil
	}
	c.power, c.noiseGain = combined.result(), f.taper.enbw()/size*combined.weight/noise
	reach := int(math.Ceil(f.taper.lobe()*float64(f.run.Pad))) - 1
	for bin := -reach; bin <= reach; bin++ {
		response := f.taper.s1 * f.taper.response(float64(bin)/float64(f.run.Pad))
		c.offset = append(c.offset, offset/combined.weight*response*response)
	}
	return c, combined.segments, nil
}

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// A scatter is the samples of one channel in one segment.
type scatter struct {
	at      []float64 // in usual steps from the segment's start
	weights []complex128
	values  []complex128 // less their mean, times their weights
	mean    complex128
	s1, s2  float64 // Σw and Σw²
	gaps    gaps
}

func (f *sineFitter) gather(channel int, frames span, start float64) scatter {
	var s scatter
	size := float64(len(f.taper.values))
	for frame := frames.from; frame < frames.to; frame++ {
		v, ok := f.sample(channel, frame)
		if !ok {
			continue
		}
		at := (f.times[frame] - start) / f.step
		if n := len(s.at); n > 0 && at-s.at[n-1] > max(gapSteps, size/256) {
			s.gaps.count++
			s.gaps.share += (at - s.at[n-1]) * f.taper.at((at+s.at[n-1])/2/size) / f.taper.s1
		}
		w := f.taper.at(at / size)
		s.at, s.weights, s.values = append(s.at, at), append(s.weights, complex(w, 0)), append(s.values, v)
		s.s1, s.s2, s.mean = s.s1+w, s.s2+w*w, s.mean+complex(w, 0)*(v-s.values[0])
	}
	if s.s1 != 0 {
		s.mean = s.values[0] + s.mean/complex(s.s1, 0)
	}
	for i, w := range s.weights {
		s.values[i] = (s.values[i] - s.mean) * w
	}
	s.gaps.share = min(s.gaps.share, 1)
	return s
}

// fit fills row with the power that even samples of the fitted sinusoids would have.
func (f *sineFitter) fit(ctx context.Context, row []float64, s scatter) error {
	sums, err := f.sums(ctx, s.at, s.values, 1, len(row))
	if err != nil {
		return err
	}
	doubled := make([]complex128, len(row))
	if !f.info.Format.Complex {
		if doubled, err = f.sums(ctx, s.at, s.weights, 2, len(row)); err != nil {
			return err
		}
	}
	for k, sum := range sums {
		a := sum / complex(s.s1, 0)
		// Near DC and half the rate, sine and cosine are too alike to be fitted apart.
		if likeness := doubled[k] / complex(s.s1, 0); squared(likeness) < 0.25 {
			a = (a - cmplx.Conj(a)*likeness) / complex(1-squared(likeness), 0)
		}
		row[k] = squared(a) * f.taper.s1 * f.taper.s1
	}
	return nil
}

// sums returns Σ c·exp(-2πi·k·multiple·at/points) for the first bins k, in the
// transform's order. Each term is spread as a Gaussian over a mesh of twice the
// points, which is transformed and divided by the Gaussian's own transform.
func (f *sineFitter) sums(ctx context.Context, at []float64, c []complex128, multiple float64, bins int) ([]complex128, error) {
	const (
		reach = 10                        // cells on each side: errors lie 180 dB down
		decay = 3 * math.Pi / (4 * reach) // of exp(-decay·d²), which balances cut-off against aliasing
	)
	var fall [2 * reach]float64
	for j := range fall {
		fall[j] = math.Exp(-decay * float64((j-reach+1)*(j-reach+1)))
	}
	n := len(f.mesh)
	clear(f.mesh)
	for i, position := range at {
		whole, part := math.Modf(2 * multiple * position)
		weight, ratio := math.Exp(-decay*part*(part+2*(reach-1))), math.Exp(2*decay*part)
		cell := ((int(whole)-reach+1)%n + n) % n
		for _, g := range fall {
			f.mesh[cell] += complex(real(c[i])*weight*g, imag(c[i])*weight*g)
			if weight, cell = weight*ratio, cell+1; cell == n {
				cell = 0
			}
		}
	}
	if err := f.transform(ctx); err != nil {
		return nil, err
	}
	sums := make([]complex128, bins)
	for i := range sums {
		k := i
		if f.info.Format.Complex && 2*i >= f.points {
			k -= f.points
		}
		angle := math.Pi * float64(k) / float64(n)
		sums[i] = f.mesh[(k+n)%n] * complex(math.Sqrt(decay/math.Pi)*math.Exp(angle*angle/decay), 0)
	}
	return sums, nil
}

func (f *sineFitter) transform(ctx context.Context) error {
	if f.run.Double {
		timing, err := f.backend.Transform64(ctx, FFT, f.mesh, f.mesh)
		f.run.Timing.Add(timing)
		return err
	}
	f.narrow = resized(f.narrow, len(f.mesh))
	for i, v := range f.mesh {
		f.narrow[i] = complex64(v)
	}
	timing, err := f.backend.Transform(ctx, FFT, f.narrow, f.narrow)
	f.run.Timing.Add(timing)
	for i, v := range f.narrow {
		f.mesh[i] = complex128(v)
	}
	return err
}
