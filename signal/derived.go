package signal

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A derived source computes its frames from those of others, a block at a time.
// Closing it closes them.
type derived struct {
	inputs []Source
	info   func(inputs []Info) Info

	// start returns one reader's function from a block of each input to a block
	// of its own, which need only last until the next call.
	start func() func(blocks [][]byte) ([]byte, error)
}

func (d *derived) Info() Info {
	infos := make([]Info, len(d.inputs))
	for i, input := range d.inputs {
		infos[i] = input.Info()
	}
	return d.info(infos)
}

func (d *derived) Close() (err error) {
	for _, input := range d.inputs {
		err = errors.Join(err, input.Close())
	}
	return err
}

func (d *derived) Frames(ctx context.Context, first int64) (io.ReadCloser, error) {
	r := &derivedReader{compute: d.start(), blocks: make([][]byte, len(d.inputs))}
	frames := max(1, 4*blockValues/d.inputs[0].Info().Format.Width())
	for i, input := range d.inputs {
		from, err := input.Frames(ctx, first)
		if err != nil {
			r.Close()
			return nil, err
		}
		size := input.Info().Format.FrameSize()
		r.inputs, r.sizes, r.blocks[i] = append(r.inputs, from), append(r.sizes, size), make([]byte, frames*size)
	}
	return r, nil
}

type derivedReader struct {
	inputs  []io.ReadCloser
	sizes   []int // of each input's frame
	blocks  [][]byte
	compute func(blocks [][]byte) ([]byte, error)
	pending []byte
	err     error
}

func (r *derivedReader) Read(p []byte) (int, error) {
	if len(r.pending) == 0 && r.err == nil {
		r.refill()
	}
	if len(r.pending) == 0 {
		return 0, r.err
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// refill takes what the first input has ready, and as much of each other one.
func (r *derivedReader) refill() {
	var n int
	n, r.err = readWhole(r.inputs[0], r.blocks[0][:cap(r.blocks[0])], r.sizes[0])
	frames := n / r.sizes[0]
	for i := 1; i < len(r.inputs); i++ {
		n, err := io.ReadFull(r.inputs[i], r.blocks[i][:frames*r.sizes[i]])
		if frames = n / r.sizes[i]; errors.Is(err, io.ErrUnexpectedEOF) {
			r.err = io.EOF
		} else if err != nil {
			r.err = err
		}
	}
	for i, size := range r.sizes {
		r.blocks[i] = r.blocks[i][:frames*size]
	}
	if frames > 0 {
		var err error
		if r.pending, err = r.compute(r.blocks); err != nil {
			r.pending, r.err = nil, err
		}
	}
}

func (r *derivedReader) Close() (err error) {
	for _, input := range r.inputs {
		err = errors.Join(err, input.Close())
	}
	return err
}

// resized returns a slice of n values, in the memory of s if they fit.
func resized[T raw.Number](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// unpacked returns the format of the values that f stands for.
func (f Format) unpacked() Format {
	return Format{Encoding: F64, Channels: f.Channels, Complex: f.Complex, Step: 1}
}

// Apply returns src with each value put through a chain such as "mul=4,tanh" (see
// [tensor.ParseChain]) on the backend's engine. The parts of an IQ sample go
// through apart, and a missing sample stays missing. Closing the result closes src.
func Apply(backend Backend, src Source, chain tensor.Chain) Source {
	if len(chain) == 0 {
		return src
	}
	format := src.Info().Format
	keepsUnit := []tensor.Op{tensor.OpNeg, tensor.OpAbs, tensor.OpReLU, tensor.OpAdd, tensor.OpSub, tensor.OpMax, tensor.OpMin}
	info := func(inputs []Info) Info {
		info := inputs[0]
		info.Format, info.Channels = format.unpacked(), slices.Clone(info.Channels)
		info.Inferences = append(slices.Clip(info.Inferences), "each value went through "+chain.String())
		if slices.ContainsFunc(chain, func(step tensor.Step) bool { return !slices.Contains(keepsUnit, step.Op) }) {
			for i := range info.Channels {
				info.Channels[i].Unit = ""
			}
		}
		return info
	}
	return &derived{[]Source{src}, info, func() func([][]byte) ([]byte, error) {
		var values []float64
		var narrow []float32
		var missing []int
		return func(blocks [][]byte) (_ []byte, err error) {
			values, missing = resized(values, len(blocks[0])/format.Encoding.Size()), missing[:0]
			format.Decode(values, blocks[0])
			for i := 0; format.Encoding.Float() && i < len(values); i++ {
				if !finite(values[i]) {
					missing = append(missing, i)
				}
			}
			if engine := backend.Engine(); engine.Double() {
				err = applyInPlace(engine, values, chain...)
			} else {
				narrow = convert(narrow, values)
				err = applyInPlace(engine, narrow, chain...)
				values = convert(values, narrow)
			}
			for _, i := range missing {
				values[i] = math.NaN()
			}
			return raw.Bytes(values), err
		}
	}}
}

func convert[To, From float32 | float64](dst []To, src []From) []To {
	dst = resized(dst, len(src))
	for i, v := range src {
		dst[i] = To(v)
	}
	return dst
}

func applyInPlace[T float32 | float64](engine tensor.Engine, values []T, steps ...tensor.Step) error {
	x, err := tensor.Wrap(engine, values)
	if err != nil {
		return err
	}
	defer x.Close()
	if err := tensor.Apply(x, x, steps...); err != nil {
		return err
	}
	return tensor.Download(values, x)
}
