// Package mic reads the default microphone as an endless [signal.Source].
//
// On Linux it speaks the PulseAudio protocol, which PipeWire also serves, and
// needs no C compiler. Elsewhere it uses miniaudio through cgo. The build tag
// miniaudio selects that on Linux too, for systems with ALSA alone, and the tag
// nomic leaves the microphone out.
package mic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spectrum/spectrum/signal"
)

// Name is the name of the microphone as a source.
const Name = "mic"

const (
	defaultRate      = 48_000
	minRate, maxRate = 8_000, 384_000

	// period is how often the device hands over samples: twice per screen frame.
	period = 16 * time.Millisecond
	// backlog is how much sound waits for a slow reader before some is dropped.
	backlog = 30 * time.Second
	// patience allows for a wireless headset, which takes seconds to wake.
	patience = 5 * time.Second
)

// A microphone is one channel of float32 samples. It can be read once.
type microphone struct {
	info    signal.Info
	blocks  chan []byte
	dropped atomic.Int64
	taken   atomic.Bool
	closed  chan struct{}
	stop    func()
}

// Open starts recording one channel at a rate in hertz, or at 48 kHz if that is 0.
func Open(ctx context.Context, rate float64) (signal.Source, error) {
	if rate == 0 {
		rate = defaultRate
	}
	if rate < minRate || rate > maxRate || rate != math.Trunc(rate) {
		return nil, fmt.Errorf("mic: rate %g: use a whole number from %d to %d", rate, minRate, maxRate)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m := &microphone{
		info: signal.Info{
			Name: Name, Kind: "microphone, float32", Format: signal.PCM(signal.F32, 1), Channels: signal.NumberedChannels(1),
			Frames: signal.UnknownLength, Rate: rate, FullScale: true, Audio: true, Stream: true,
		},
		blocks: make(chan []byte, backlog/period),
		closed: make(chan struct{}),
	}
	stop, err := capture(int(rate), m.deliver)
	if err != nil {
		return nil, fmt.Errorf("mic: %w", err)
	}
	m.stop = sync.OnceFunc(func() {
		stop()
		close(m.closed)
	})
	return m, nil
}

// deliver takes whole frames from the device's thread, which must never wait.
func (m *microphone) deliver(block []byte) {
	select {
	case m.blocks <- bytes.Clone(block):
	default:
		m.dropped.Add(int64(len(block) / m.info.Format.FrameSize()))
	}
}

// Info describes the signal, with a warning once any of it has been dropped.
func (m *microphone) Info() signal.Info {
	info := m.info
	if n := m.dropped.Load(); n > 0 {
		info.Warnings = []string{fmt.Sprintf("%d samples were dropped because they were not read in time", n)}
	}
	return info
}

// Frames returns the sound from the given number of frames after it was opened.
func (m *microphone) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	if m.taken.Swap(true) {
		return nil, signal.ErrConsumed
	}
	r := &reader{mic: m, ctx: ctx}
	if _, err := io.CopyN(io.Discard, r, first*int64(m.info.Format.FrameSize())); err != nil {
		return nil, err
	}
	return io.NopCloser(r), nil
}

// Close stops recording, and ends the stream.
func (m *microphone) Close() error {
	m.stop()
	return nil
}

type reader struct {
	mic  *microphone
	ctx  context.Context
	rest []byte
}

func (r *reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if len(r.rest) == 0 {
		select {
		case r.rest = <-r.mic.blocks:
		case <-r.mic.closed:
			return 0, io.EOF
		case <-r.ctx.Done():
			return 0, r.ctx.Err()
		case <-time.After(patience):
			return 0, errors.New("mic: the sound has stopped: check that the device is still connected")
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
