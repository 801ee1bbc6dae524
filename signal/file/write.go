package file

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file/internal/pcm"
)

// WriteFormats lists the formats that [Write] takes. Plain "wav" is 32-bit float,
// and "wav16" is 16-bit PCM.
func WriteFormats() []string {
	return strings.Fields("wav wav8 wav16 wav24 wav32 csv tsv npy u8 s8 s16le s16be s24le s32le f32le f64le cu8 cs8 cs16 cs32 cf32 cf64")
}

// Write writes all of src to w in one of [WriteFormats], or in a raw format named
// by its extension. It fails rather than clip a value that the format cannot hold.
// A WAV file holds a complex channel as two real ones.
func Write(ctx context.Context, w io.Writer, format string, src signal.Source) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var err error
	switch name := formatName(format); name {
	case "wav", "wav8", "wav16", "wav24", "wav32":
		t, _ := parseRawType(map[string]string{"wav": "f32", "wav8": "u8", "wav16": "s16", "wav24": "s24", "wav32": "s32"}[name])
		err = writeWAV(ctx, out, t, src)
	case "csv":
		err = writeTable(ctx, out, ',', src)
	case "tsv", "txt":
		err = writeTable(ctx, out, '\t', src)
	case "npy":
		err = writeArray(ctx, out, src)
	default:
		t, ok := parseRawType(name)
		if kind := t.sample.Kind; !ok || t.sample.Size != t.sample.Encoding().Size() || kind != pcm.Float && t.sample.Size == 8 {
			return optionError{unknownFormat(format, WriteFormats())}
		}
		if t.complex != src.Info().Format.Complex {
			return fmt.Errorf("%s does not suit this signal: real ones take formats such as f32le and s16le, complex ones cf32 and cs16", name)
		}
		_, err = writeSamples(ctx, out, t, src)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// eachBlock calls use with the values of src, some whole frames at a time.
func eachBlock(ctx context.Context, src signal.Source, use func(values []float64) error) error {
	r, err := src.Frames(ctx, 0)
	if err != nil {
		return err
	}
	defer r.Close()
	format := src.Info().Format
	frames := 8192/format.Width() + 1
	packed, values := make([]byte, frames*format.FrameSize()), make([]float64, frames*format.Width())
	for {
		n, err := io.ReadFull(r, packed)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		block := values[:n/format.FrameSize()*format.Width()]
		format.Decode(block, packed)
		if err := use(block); err != nil || n < len(packed) {
			return err
		}
	}
}

// writeSamples writes src as numbers of type t, and returns how many frames it had.
func writeSamples(ctx context.Context, w io.Writer, t rawType, src signal.Source) (int64, error) {
	info := src.Info()
	if info.Times != nil {
		return 0, errors.New("the samples are unevenly spaced, and only a table can hold their times: write CSV")
	}
	format, width := t.format(1), int64(info.Format.Width())
	var packed []byte
	var count int64
	err := eachBlock(ctx, src, func(values []float64) error {
		if packed = packed[:0]; format.Encoding == signal.F32 {
			packed = appendSingles(packed, values)
		}
		done := len(packed) / t.sample.Size
		values, count = values[done:], count+int64(done)
		for _, value := range values {
			code, ok := encode(t.sample, format, value)
			if !ok {
				return fmt.Errorf("sample %d is %.6g, which would clip as %v: lower the amplitude, or write floats", count/width, value, t.sample)
			}
			packed = binary.LittleEndian.AppendUint64(packed, code)[:len(packed)+t.sample.Size]
			count++
		}
		if t.sample.Big {
			pcm.Swap(packed, t.sample.Size)
		}
		_, err := w.Write(packed)
		return err
	})
	return count / width, err
}

// appendSingles is the quick way to encode float32. It stops at the first value
// that is not finite there.
func appendSingles(packed []byte, values []float64) []byte {
	for _, value := range values {
		if !(math.Abs(value) <= math.MaxFloat32) {
			break
		}
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(float32(value)))
	}
	return packed
}

// encode returns the bits that stand for value, and whether it is in range.
func encode(s pcm.Sample, format signal.Format, value float64) (uint64, bool) {
	switch format.Encoding {
	case signal.F64:
		return math.Float64bits(value), true
	case signal.F32:
		return uint64(math.Float32bits(float32(value))), math.IsInf(value, 0) || !math.IsInf(float64(float32(value)), 0)
	}
	// Work in unsigned codes. Full scale, +1, takes the top one, a step below it.
	middle := float64(uint64(1) << (8*s.Size - 1))
	zero := middle
	if format.Encoding == signal.U8 {
		zero = format.Zero
	}
	code := uint64(min(max(math.RoundToEven(value/format.Step+zero), 0), 2*middle-1))
	if s.Kind == pcm.Signed {
		code -= uint64(middle)
	}
	return code, math.Abs(value) <= 1+1e-9
}

// writeCounted is writeSamples after a header that has promised a length.
func writeCounted(ctx context.Context, w io.Writer, t rawType, src signal.Source, promised int64) error {
	frames, err := writeSamples(ctx, w, t, src)
	if err == nil && promised >= 0 && frames != promised {
		err = fmt.Errorf("the source gave %d samples instead of %d", frames, promised)
	}
	return err
}

// writeArray writes float64 or complex128 of shape (frames,) or (frames, channels).
func writeArray(ctx context.Context, w io.Writer, src signal.Source) error {
	info := src.Info()
	if info.Frames < 0 {
		return errors.New("a .npy file starts with its length, which this source does not know: write WAV, CSV or f64le")
	}
	header, shape := WriteNPYHeader[float64], []int{int(info.Frames)}
	if info.Format.Complex {
		header = WriteNPYHeader[complex128]
	}
	if info.Format.Channels > 1 {
		shape = append(shape, info.Format.Channels)
	}
	if err := header(w, shape); err != nil {
		return err
	}
	return writeCounted(ctx, w, rawType{sample: pcm.Sample{Kind: pcm.Float, Size: 8}}, src, info.Frames)
}
