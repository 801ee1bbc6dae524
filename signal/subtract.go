package signal

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// Subtract returns a minus b, sample by sample, for as long as both last. They
// need the same rate and number of channels. Closing the result closes both.
func Subtract(backend Backend, a, b Source) (Source, error) {
	left, right := a.Info(), b.Info()
	switch {
	case left.Format.Complex != right.Format.Complex:
		return nil, errors.New("cannot subtract a real signal and an IQ signal")
	case left.Format.Channels != right.Format.Channels:
		return nil, fmt.Errorf("cannot subtract signals of %d and %d channels: pick one of each with --channel", left.Format.Channels, right.Format.Channels)
	case math.Abs(left.Rate-right.Rate) > 1e-6*left.Rate || !slices.Equal(left.Times, right.Times):
		return nil, errors.New("cannot subtract signals whose samples are at different times: compare their spectra instead")
	}
	return &derived{[]Source{a, b}, differenceInfo, func() func([][]byte) ([]byte, error) {
		var s subtracter
		return func(blocks [][]byte) ([]byte, error) {
			n := len(blocks[0]) / left.Format.Encoding.Size()
			s.values = resized(s.values, 2*n)
			left.Format.Decode(s.values[:n], blocks[0])
			right.Format.Decode(s.values[n:], blocks[1])
			return s.subtract(backend.Engine(), n, func(x tensor.Tensor) (a, b tensor.Tensor) {
				return x.Slice(0, 0, n), x.Slice(0, n, 2*n)
			})
		}
	}}, nil
}

func differenceInfo(inputs []Info) Info {
	info, right := inputs[0], inputs[1]
	info.Name += " - " + right.Name
	info.Format = info.Format.unpacked()
	info.FullScale, info.Audio = info.FullScale && right.FullScale, info.Audio && right.Audio
	info.Stream, info.Seekable = info.Stream || right.Stream, info.Seekable && right.Seekable
	info.Inferences, info.Warnings = slices.Concat(info.Inferences, right.Inferences), slices.Concat(info.Warnings, right.Warnings)
	if shorter := min(info.Frames, right.Frames); info.Frames != right.Frames {
		if info.Frames = shorter; shorter != UnknownLength {
			info.Inferences = append(info.Inferences, "the difference ends with the shorter signal")
		}
	}
	return info
}

// SubtractChannels returns one channel of src minus another, counted from 0.
// It reads src once. Closing the result closes src.
func SubtractChannels(backend Backend, src Source, a, b int) (Source, error) {
	format := src.Info().Format
	if min(a, b) < 0 || max(a, b) >= format.Channels {
		return nil, fmt.Errorf("no such channel: the signal has %d", format.Channels)
	}
	info := func(inputs []Info) Info {
		info := inputs[0]
		info.Format = format.unpacked()
		info.Format.Channels = 1
		info.Channels = []Channel{{info.Channels[a].Name + " - " + info.Channels[b].Name, info.Channels[a].Unit}}
		return info
	}
	return &derived{[]Source{src}, info, func() func([][]byte) ([]byte, error) {
		var s subtracter
		return func(blocks [][]byte) ([]byte, error) {
			frames, parts := len(blocks[0])/format.FrameSize(), format.Width()/format.Channels
			s.values = resized(s.values, frames*format.Width())
			format.Decode(s.values, blocks[0])
			return s.subtract(backend.Engine(), frames*parts, func(x tensor.Tensor) (_, _ tensor.Tensor) {
				x = x.Reshape(frames, format.Channels, parts)
				return x.Index(1, a), x.Index(1, b)
			})
		}
	}}, nil
}

// A subtracter takes one view of its values from another.
type subtracter struct {
	values, result []float64
	parts, narrow  []float32
}

// subtract returns the n differences as float64. An engine without float64 gets
// each value as the sum of two float32, so that a shared offset cancels exactly.
func (s *subtracter) subtract(engine tensor.Engine, n int, views func(tensor.Tensor) (a, b tensor.Tensor)) ([]byte, error) {
	if engine.Double() {
		s.result = resized(s.result, n)
		return raw.Bytes(s.result), subtractViews(engine, s.result, s.values, 1, views)
	}
	s.parts, s.narrow = resized(s.parts, 2*len(s.values)), resized(s.narrow, n)
	for i, v := range s.values {
		high := float32(v)
		s.parts[i], s.parts[len(s.values)+i] = high, float32(v-float64(high))
	}
	err := subtractViews(engine, s.narrow, s.parts, 2, views)
	s.result = convert(s.result, s.narrow)
	return raw.Bytes(s.result), err
}

// subtractViews sets dst to the sum of the views' difference over each equal part of values.
func subtractViews[T float32 | float64](engine tensor.Engine, dst, values []T, parts int, views func(tensor.Tensor) (a, b tensor.Tensor)) error {
	x, err := tensor.Wrap(engine, values, parts, len(values)/parts)
	if err != nil {
		return err
	}
	defer x.Close()
	a, b := views(x.Index(0, 0))
	steps := []tensor.Step{tensor.OpSub.With(b)}
	for part := 1; part < parts; part++ {
		a, b := views(x.Index(0, part))
		steps = append(steps, tensor.OpAdd.With(a), tensor.OpSub.With(b))
	}
	result, err := tensor.Wrap(engine, dst, a.Shape()...)
	if err != nil {
		return err
	}
	defer result.Close()
	if err := tensor.Apply(result, a, steps...); err != nil {
		return err
	}
	return tensor.Download(dst, result)
}
