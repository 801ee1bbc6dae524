package gen

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
)

// blockLength is how many samples are made at once. Blocks start at its
// multiples, so that a sample is the same wherever reading began.
const blockLength = 1024

// Source returns the signal under the given name, as one float64 channel.
func (s Spec) Source(name string) (signal.Source, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	s.Terms = slices.Clone(s.Terms)
	return source{s, name}, nil
}

type source struct {
	Spec
	name string
}

func (s source) Close() error { return nil }

// seekable reports whether each block can be made without those before it.
func (s source) seekable() bool {
	return !slices.ContainsFunc(s.Terms, func(t Term) bool { return t.Kind == Pink })
}

func (s source) Info() signal.Info {
	info := signal.Info{
		Name: s.name, Kind: "generated", Format: signal.PCM(signal.F64, 1), Channels: signal.NumberedChannels(1),
		Frames: s.Length, Rate: s.Rate, FullScale: true, Seekable: s.seekable(),
		Audio: !s.complex() && s.Rate >= 8000 && s.Rate <= 192000,
	}
	info.Format.Complex = s.complex()
	for _, t := range s.Terms {
		if top := max(math.Abs(t.Freq), math.Abs(t.To)); t.Kind.Periodic() && top > s.perSecond()/2 {
			info.Warnings = append(info.Warnings, fmt.Sprintf("the %s at %s is above half the sample rate, so it appears at its alias, %s",
				t.Kind, text.Number(top, 6), text.Number(math.Abs(math.Remainder(top, s.perSecond())), 6)))
		}
	}
	return info
}

func (s source) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	if first < 0 {
		return nil, fmt.Errorf("frame %d is before the start", first)
	}
	first = min(first, s.Length)
	format := s.Info().Format
	size := int(min(s.Length, blockLength)) * format.Width()
	r := &reader{Spec: s.Spec, width: format.Width(), sum: make([]float64, size), part: make([]float64, size)}
	for i := range s.Terms {
		r.waves = append(r.waves, s.wave(i))
	}
	if s.seekable() {
		r.next = first - first%blockLength
	}
	frames := signal.Cancellable(ctx, r)
	if _, err := io.CopyN(io.Discard, frames, (first-r.next)*int64(format.FrameSize())); err != nil {
		return nil, err
	}
	return io.NopCloser(frames), nil
}

type reader struct {
	Spec
	waves     []wave
	width     int   // numbers in a frame
	next      int64 // the first sample of the next block
	sum, part []float64
	unread    []byte
}

func (r *reader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		if r.next == r.Length {
			return 0, io.EOF
		}
		r.unread = raw.Bytes(r.block())
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// block returns the frames of the next block.
func (r *reader) block() []float64 {
	n := int(min(blockLength, r.Length-r.next))
	index := func(seconds float64) int {
		return int(max(0, min(math.Round(seconds*r.perSecond())-float64(r.next), float64(n))))
	}
	sum := r.sum[:n*r.width]
	clear(sum)
	for i, t := range r.Terms {
		start, stop := index(t.Start), n
		if t.Stop > 0 {
			stop = index(t.Stop)
		}
		for part, fill := range r.waves[i] {
			values := r.part[:n]
			fill(values, r.next)
			for j := start; j < stop; j++ {
				sum[j*r.width+part] += t.Amp * values[j]
			}
		}
	}
	r.next += int64(n)
	return sum
}
