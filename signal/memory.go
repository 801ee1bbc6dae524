package signal

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spectrum/spectrum/internal/raw"
)

// FromSamples returns a source of one real channel. A rate of 0 means unknown.
// The samples are not copied.
func FromSamples(samples []float64, rate float64) Source {
	return FromFrames(Info{Name: "samples", Kind: "float64", Format: PCM(F64, 1), Rate: rate}, raw.Bytes(samples))
}

// FromFrames returns a source of the frames in data, packed in info.Format.
// It fills in the length, and numbers the channels if info names none.
// The data is not copied.
func FromFrames(info Info, data []byte) Source {
	info.Frames = int64(len(data) / info.Format.FrameSize())
	info.Stream, info.Seekable = false, true
	if info.Channels == nil {
		info.Channels = NumberedChannels(info.Format.Channels)
	}
	return &memory{info, data[:int(info.Frames)*info.Format.FrameSize()]}
}

// NumberedChannels returns channels named ch1 to chN.
func NumberedChannels(n int) []Channel {
	channels := make([]Channel, n)
	for i := range channels {
		channels[i].Name = "ch" + strconv.Itoa(i+1)
	}
	return channels
}

type memory struct {
	info Info
	data []byte
}

func (m *memory) Info() Info   { return m.info }
func (m *memory) Close() error { return nil }

func (m *memory) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	if first < 0 {
		return nil, fmt.Errorf("frame %d is before the start", first)
	}
	start := int(min(first, m.info.Frames)) * m.info.Format.FrameSize()
	return io.NopCloser(Cancellable(ctx, bytes.NewReader(m.data[start:]))), nil
}

// Cancellable returns a reader that reads r until ctx is done.
func Cancellable(ctx context.Context, r io.Reader) io.Reader { return cancellable{ctx, r} }

type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
