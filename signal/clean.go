package signal

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/internal/text"
)

// A profile is a first look at each number of a frame, taken from a record's start.
type profile struct {
	mean   []float64
	spread []float64 // the standard deviation
	bridge []int     // the longest run of missing samples that a straight line stands in for
	fewest int       // the samples behind the least known of them
}

// profileHead profiles a long record by its first few thousand values, or by more
// for as long as some channel has hardly any.
func profileHead(e *excerpt) (profile, error) {
	const usual, most = 1 << 12, 1 << 22 // values
	format := e.info.Format
	for frames := max(usual/format.Width(), 64); ; frames *= 8 {
		head, err := e.peek(frames)
		if err != nil {
			return profile{}, err
		}
		p := newProfile(decodeAll(format, head), format.Width(), nil)
		if p.fewest >= 32 || len(head) < frames*format.FrameSize() || 8*frames*format.Width() > most {
			return p, nil
		}
	}
}

// newProfile looks at interleaved values. The mean is weighted if there are weights.
func newProfile(values []float64, width int, weights []float64) profile {
	p := profile{make([]float64, width), make([]float64, width), make([]int, width), len(values)}
	for lane := range width {
		var origin, sum, total, plain, squares, count, slopes float64
		last := -1
		for frame, i := 0, lane; i < len(values); frame, i = frame+1, i+width {
			v := values[i]
			if !finite(v) {
				continue
			}
			if last < 0 {
				origin = v
			} else {
				slope := (v - values[last*width+lane]) / float64(frame-last)
				slopes += slope * slope
			}
			weight := 1.0
			if weights != nil {
				weight = max(weights[frame], 1e-9)
			}
			v -= origin
			sum, total = sum+weight*v, total+weight
			plain, squares, count, last = plain+v, squares+v*v, count+1, frame
		}
		if p.fewest = min(p.fewest, int(count)); count == 0 {
			continue
		}
		variance := max(0, squares-plain*plain/count) / count
		p.mean[lane], p.spread[lane] = origin+sum/total, math.Sqrt(variance)
		// A line is good across less than a radian of the typical frequency.
		p.bridge[lane] = int(min(math.Sqrt(variance*count/(slopes+math.SmallestNonzeroFloat64)), 256)) - 1
	}
	return p
}

// largeOffset reports whether some mean would cost float32 four bits or more.
// Samples of 16 bits or fewer leave it those to spare.
func (p profile) largeOffset(format Format) bool {
	if format.Encoding.Size() <= 2 {
		return false
	}
	for lane, mean := range p.mean {
		if math.Abs(mean) > 16*p.spread[lane] {
			return true
		}
	}
	return false
}

// gain returns a power of two that keeps the values' squares within float32's range.
func (p profile) gain() float64 {
	size := 0.0
	for _, spread := range p.spread {
		size = max(size, spread)
	}
	if _, exponent := math.Frexp(size); exponent < -20 || exponent > 20 {
		return math.Ldexp(1, -exponent)
	}
	return 1
}

// A cleaner makes frames fit for a backend. It fills in missing samples, counts
// clipped ones and, if asked, takes each channel's offset out in float64.
type cleaner struct {
	r       io.Reader
	in, out Format
	profile profile
	clips   *clipCounter
	frames  int64   // read so far
	missing []int64 // per number of a frame
	bridges []bridges

	onHole func(lane int, first, n int64) // optional: a run was filled with the mean
	onRead func(frames []byte)            // optional: these frames are going out

	centred         bool
	stored, pending []byte
	values          []float64
	err             error
}

func newCleaner(e *excerpt, p profile, centre bool) *cleaner {
	format := e.info.Format
	c := &cleaner{
		r: e, in: format, out: format, profile: p, centred: centre,
		clips: newClipCounter(format, e.info.FullScale), missing: make([]int64, format.Width()), bridges: make([]bridges, format.Width()),
	}
	if centre {
		c.out = format.unpacked()
	}
	return c
}

func (c *cleaner) Read(p []byte) (int, error) {
	if len(c.pending) == 0 && c.err == nil {
		if !c.centred && len(p) >= c.in.FrameSize() {
			frames, err := c.next(p)
			return len(frames), err
		}
		if c.stored == nil {
			c.stored = make([]byte, max(1, blockValues/c.in.Width())*c.in.FrameSize())
		}
		c.pending, c.err = c.next(c.stored)
	}
	if len(c.pending) == 0 {
		return 0, c.err
	}
	n := copy(p, c.pending)
	c.pending = c.pending[n:]
	return n, nil
}

// next reads frames into block and returns them cleaned, in place unless centred.
func (c *cleaner) next(block []byte) ([]byte, error) {
	n, err := readWhole(c.r, block, c.in.FrameSize())
	block = block[:n]
	if c.clips.scan(block) {
		c.fill(block)
	}
	c.frames += int64(n / c.in.FrameSize())
	if c.centred {
		width := c.in.Width()
		values := c.decode(block)
		for lane, mean := range c.profile.mean {
			for i := lane; i < len(values); i += width {
				values[i] -= mean
			}
		}
		block = raw.Bytes(values)
	}
	if c.onRead != nil {
		c.onRead(block)
	}
	return block, err
}

func (c *cleaner) decode(block []byte) []float64 {
	c.values = resized(c.values, len(block)/c.in.Encoding.Size())
	c.in.Decode(c.values, block)
	return c.values
}

// fill replaces each run of missing samples with a straight line where the signal
// is smooth enough, and else with the mean.
func (c *cleaner) fill(block []byte) {
	values, width := c.decode(block), c.in.Width()
	frames := len(values) / width
	for lane := range width {
		for start := 0; start < frames; start++ {
			end := start
			for end < frames && !finite(values[end*width+lane]) {
				end++
			}
			if end == start {
				continue
			}
			c.missing[lane] += int64(end - start)
			from, to := c.profile.mean[lane], c.profile.mean[lane]
			if start > 0 && end < frames && end-start <= c.profile.bridge[lane] {
				from, to = values[(start-1)*width+lane], values[end*width+lane]
				c.bridges[lane].add(end - start)
			} else if c.onHole != nil {
				c.onHole(lane, c.frames+int64(start), int64(end-start))
			}
			for i := start; i < end; i++ {
				c.store(block, i*width+lane, from+(to-from)*float64(i-start+1)/float64(end-start+1))
			}
			start = end
		}
	}
}

func (c *cleaner) store(block []byte, i int, value float64) {
	if stored := value/c.in.Step + c.in.Zero; c.in.Encoding == F32 {
		binary.LittleEndian.PutUint32(block[4*i:], math.Float32bits(float32(stored)))
	} else {
		binary.LittleEndian.PutUint64(block[8*i:], math.Float64bits(stored))
	}
}

// missingIn returns how many samples of a channel were missing.
func (c *cleaner) missingIn(channel int) int64 {
	if c.in.Complex {
		return max(c.missing[2*channel], c.missing[2*channel+1])
	}
	return c.missing[channel]
}

// check fails if not one sample was there.
func (c *cleaner) check() error {
	for channel := range c.in.Channels {
		if c.missingIn(channel) < c.frames {
			return nil
		}
	}
	return errAllMissing
}

// warnings explains what the cleaner came across.
func (c *cleaner) warnings(info Info) []string {
	var warnings []string
	for channel := range c.in.Channels {
		if n := c.clips.counts[channel].Load(); n > 0 {
			warnings = append(warnings, clipWarning(info, channel, n, c.clips.total.Load() < enoughClipped))
		}
		if n := c.missingIn(channel); n > 0 {
			warnings = append(warnings, missingWarning(info, channel, n, c.frames))
		}
	}
	return warnings
}

func clipWarning(info Info, channel int, n int64, exact bool) string {
	count := text.Count(n)
	if !exact {
		count = "at least " + count
	}
	return about(info, channel, "clipping: "+count+" samples are cut off at the limit, which adds harmonics that the signal did not have")
}

func missingWarning(info Info, channel int, n, of int64) string {
	if n == of {
		return about(info, channel, "every sample is missing (empty, NaN or infinite)")
	}
	return about(info, channel, fmt.Sprintf("gaps: %s of %s samples missing (empty, NaN or infinite); the rest keep their times, and the noise floor may read high",
		text.Count(n), text.Count(of)))
}

// about names the channel that a message concerns, if there is a choice.
func about(info Info, channel int, message string) string {
	if len(info.Channels) == 1 {
		return message
	}
	return info.Channels[channel].Name + ": " + message
}
