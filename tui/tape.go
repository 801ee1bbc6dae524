package tui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
)

// A tape keeps the last minute of a stream, or its last 128 MiB if that is less.
// A file sent down a pipe arrives well within the minute, and so is kept whole.
// A stream that arrives in real time has no whole to keep, and gets 32 MiB.
const (
	tapeBytes = 128 << 20
	liveBytes = 32 << 20
	tapeTime  = time.Minute
	reelBytes = 1 << 20
)

// A tape records a stream as fast as it comes, so that its sender never waits,
// and lets the recent past be read many times. It is safe for concurrent use.
type tape struct {
	stream    signal.Source
	frameSize int64
	limit     int           // the most reels to keep
	liveLimit int           // the same, of a stream that arrives in real time
	arrived   chan struct{} // signalled after each read, and closed at the end

	mu         sync.Mutex
	reels      []*reel // all of one size; only the last has room
	start, end int64   // in bytes from the start of the stream
	ended      bool
	err        error
}

type reel struct {
	data  []byte
	begun time.Time
	lent  bool // a recording reads it, so it must not be written again
}

func newTape(stream signal.Source) *tape {
	return &tape{
		stream:    stream,
		frameSize: int64(stream.Info().Format.FrameSize()),
		limit:     tapeBytes / reelBytes,
		liveLimit: liveBytes / reelBytes,
		arrived:   make(chan struct{}, 1),
	}
}

// reelSize is a whole number of frames, so that the tape starts on one.
func (t *tape) reelSize() int64 { return (reelBytes + t.frameSize - 1) / t.frameSize * t.frameSize }

// record reads the stream until it ends or ctx does.
func (t *tape) record(ctx context.Context) {
	defer close(t.arrived)
	err := t.copy(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	if !errors.Is(err, io.EOF) {
		t.err = err
	}
}

func (t *tape) copy(ctx context.Context) error {
	frames, err := t.stream.Frames(ctx, 0)
	if err != nil {
		return err
	}
	defer frames.Close()
	// A reader may wait to fill what it is given, so ask for little at a time.
	most := int64(reelBytes)
	if rate := t.stream.Info().Rate; rate < 1e9 {
		most = max(int64(rate/liveRate/2), 1024) * t.frameSize
	}
	for {
		room := t.room()
		n, err := frames.Read(room[:min(int64(len(room)), most)])
		t.mu.Lock()
		t.end += int64(n)
		t.mu.Unlock()
		select {
		case t.arrived <- struct{}{}:
		default:
		}
		if err != nil {
			return err
		}
	}
}

// room returns the unwritten part of the last reel, reusing the oldest if need be.
func (t *tape) room() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	size := t.reelSize()
	if t.end-t.start == int64(len(t.reels))*size {
		next := &reel{begun: time.Now()}
		for t.full() || len(t.reels) > 1 && time.Since(t.reels[1].begun) > tapeTime {
			if !t.reels[0].lent {
				next.data = t.reels[0].data
			}
			t.reels, t.start = slices.Delete(t.reels, 0, 1), t.start+size
		}
		if next.data == nil {
			next.data = make([]byte, size)
		}
		t.reels = append(t.reels, next)
	}
	return t.reels[len(t.reels)-1].data[(t.end-t.start)%size:]
}

// full reports whether a reel must go before another is added.
func (t *tape) full() bool {
	return len(t.reels) >= t.limit || len(t.reels) >= t.liveLimit && t.realTime()
}

// realTime reports whether the reels arrived at about the sample rate.
func (t *tape) realTime() bool {
	const leeway = 1.5
	frames := float64((t.end - t.start) / t.frameSize)
	due := t.stream.Info().Rate * time.Since(t.reels[0].begun).Seconds()
	return frames < leeway*due && due < leeway*frames
}

// extent returns the frames that are on the tape, and whether more will come.
func (t *tape) extent() (first, end int64, ended bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.start / t.frameSize, t.end / t.frameSize, t.ended
}

// await is like extent, but first waits until the tape holds that many frames,
// or has ended, or ctx has.
func (t *tape) await(ctx context.Context, frames int64) (first, end int64, ended bool) {
	for {
		if first, end, ended = t.extent(); ended || end >= frames || ctx.Err() != nil {
			return first, end, ended
		}
		select {
		case <-t.arrived:
		case <-ctx.Done():
		}
	}
}

// excerpt copies what is on the tape of the frames from first up to end. It
// reuses buffer, and returns it for the next time.
func (t *tape) excerpt(buffer []byte, first, end int64) (signal.Source, []byte) {
	t.mu.Lock()
	buffer, size := buffer[:0], t.reelSize()
	from, to := max(first*t.frameSize, t.start)-t.start, min(end*t.frameSize, t.end)-t.start
	for from < to {
		part := t.reels[from/size].data[from%size:]
		part = part[:min(int64(len(part)), to-from)]
		buffer, from = append(buffer, part...), from+int64(len(part))
	}
	t.mu.Unlock()
	info := t.stream.Info()
	info.Times = nil
	return signal.FromFrames(info, buffer), buffer
}

// latest returns a copy of the last n frames.
func (t *tape) latest(n int64) signal.Source {
	_, end, _ := t.extent()
	src, _ := t.excerpt(nil, end-n, end)
	return src
}

// recording returns all that is on the tape now, without copying it, and the
// error that ended the stream, if one has.
func (t *tape) recording() (signal.Source, error) {
	r := &recording{info: t.stream.Info()}
	t.mu.Lock()
	defer t.mu.Unlock()
	r.info.Frames, r.info.Stream, r.info.Seekable = (t.end-t.start)/t.frameSize, false, true
	if int64(len(r.info.Times)) != r.info.Frames {
		r.info.Times = nil
	}
	if t.ended && t.start > 0 {
		r.info.Warnings = append(slices.Clip(r.info.Warnings), fmt.Sprintf(
			"only the last %s of %s samples were kept: pipe into spectrum analyze - for all of them",
			text.Count(r.info.Frames), text.Count(t.end/t.frameSize)))
	}
	left := r.info.Frames * t.frameSize
	for _, reel := range t.reels {
		reel.lent = true
		part := reel.data[:min(int64(len(reel.data)), left)]
		r.parts, left = append(r.parts, part), left-int64(len(part))
	}
	return r, t.err
}

// A recording is a source whose frames lie in several pieces of memory.
type recording struct {
	info  signal.Info
	parts [][]byte
}

func (r *recording) Info() signal.Info { return r.info }
func (r *recording) Close() error      { return nil }

func (r *recording) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	skip := max(first, 0) * int64(r.info.Format.FrameSize())
	readers := make([]io.Reader, len(r.parts))
	for i, part := range r.parts {
		cut := min(skip, int64(len(part)))
		readers[i], skip = bytes.NewReader(part[cut:]), skip-cut
	}
	return io.NopCloser(signal.Cancellable(ctx, io.MultiReader(readers...))), nil
}
