// Package pcm reads packed binary samples: the body of a WAV, AIFF, NumPy, SigMF
// or raw file.
package pcm

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/spectrum/spectrum/signal"
)

// A Kind is a family of stored numbers. The first three are the letters that
// NumPy and SigMF use.
type Kind byte

// The kinds of number.
const (
	Signed   Kind = 'i'
	Unsigned Kind = 'u'
	Float    Kind = 'f'
	MuLaw    Kind = 'm' // G.711
	ALaw     Kind = 'a' // G.711
)

// A Sample is the way a file stores one number.
type Sample struct {
	Kind Kind
	Size int  // in bytes
	Big  bool // big-endian
}

// Valid reports whether the package can read such numbers.
func (s Sample) Valid() bool {
	switch s.Kind {
	case Signed, Unsigned:
		return s.Size >= 1 && s.Size <= 4 || s.Size == 8
	case Float:
		return s.Size == 2 || s.Size == 4 || s.Size == 8
	}
	return (s.Kind == MuLaw || s.Kind == ALaw) && s.Size == 1
}

func (s Sample) String() string {
	name := map[Kind]string{Signed: "PCM", Unsigned: "unsigned PCM", Float: "float", MuLaw: "mu-law", ALaw: "A-law"}[s.Kind]
	if s.Big && s.Size > 1 {
		name = "big-endian " + name
	}
	return fmt.Sprintf("%d-bit %s", 8*s.Size, name)
}

// Encoding returns the narrowest encoding that holds such numbers.
func (s Sample) Encoding() signal.Encoding {
	switch {
	case s.Size == 8:
		return signal.F64
	case s.Kind == Float:
		return signal.F32
	case s.Kind == MuLaw || s.Kind == ALaw:
		return signal.S16
	case s.Kind == Unsigned && s.Size == 1:
		return signal.U8
	}
	return [...]signal.Encoding{1: signal.S8, signal.S16, signal.S24, signal.S32}[s.Size]
}

// FullScale returns the format in which the numbers' range spans -1 to 1.
func (s Sample) FullScale(channels int) signal.Format {
	f := signal.PCM(s.Encoding(), channels)
	if s.Size == 8 && s.Kind != Float {
		f.Step = 0x1p-63
		if s.Kind == Unsigned {
			f.Zero = 0x1p63
		}
	}
	return f
}

// Counts returns the format in which each number stands for itself.
func (s Sample) Counts(channels int) signal.Format {
	f := signal.Format{Encoding: s.Encoding(), Channels: channels, Step: 1}
	if s.shifted() {
		f.Zero = -math.Ldexp(1, 8*s.Size-1)
	}
	return f
}

// shifted reports whether the numbers are unsigned and their encoding is signed.
func (s Sample) shifted() bool { return s.Kind == Unsigned && s.Size > 1 && s.Size < 8 }

// native reports whether the numbers are stored in their encoding already.
func (s Sample) native() bool {
	return s.Size == s.Encoding().Size() && (!s.Big || s.Size == 1) && !s.shifted() && (s.Size < 8 || s.Kind == Float)
}

// convert rewrites the numbers of src in their encoding. It may change src.
func (s Sample) convert(dst, src []byte) {
	le := binary.LittleEndian
	if s.Big {
		Swap(src, s.Size)
	}
	switch {
	case s.Kind == MuLaw:
		for i, b := range src {
			le.PutUint16(dst[2*i:], uint16(muLaw(b)))
		}
	case s.Kind == ALaw:
		for i, b := range src {
			le.PutUint16(dst[2*i:], uint16(aLaw(b)))
		}
	case s.Kind == Float && s.Size == 2:
		for i := range len(src) / 2 {
			le.PutUint32(dst[4*i:], math.Float32bits(half(le.Uint16(src[2*i:]))))
		}
	case s.Kind == Signed && s.Size == 8:
		for i := 0; i < len(src); i += 8 {
			le.PutUint64(dst[i:], math.Float64bits(float64(int64(le.Uint64(src[i:])))))
		}
	case s.Kind == Unsigned && s.Size == 8:
		for i := 0; i < len(src); i += 8 {
			le.PutUint64(dst[i:], math.Float64bits(float64(le.Uint64(src[i:]))))
		}
	default:
		copy(dst, src)
		for i := s.Size - 1; s.shifted() && i < len(src); i += s.Size {
			dst[i] ^= 0x80
		}
	}
}

// Swap reverses the bytes of each number of the given size.
func Swap(data []byte, size int) {
	le := binary.LittleEndian
	switch size {
	case 2:
		const low = 0x00ff00ff00ff00ff
		for ; len(data) >= 8; data = data[8:] {
			x := le.Uint64(data)
			le.PutUint64(data, x&low<<8|x>>8&low)
		}
		for ; len(data) >= 2; data = data[2:] {
			data[0], data[1] = data[1], data[0]
		}
	case 3:
		for ; len(data) >= 3; data = data[3:] {
			data[0], data[2] = data[2], data[0]
		}
	case 4:
		for ; len(data) >= 4; data = data[4:] {
			le.PutUint32(data, bits.ReverseBytes32(le.Uint32(data)))
		}
	case 8:
		for ; len(data) >= 8; data = data[8:] {
			le.PutUint64(data, bits.ReverseBytes64(le.Uint64(data)))
		}
	}
}

// muLaw expands a byte that holds, inverted, a sign, three bits of exponent and
// four of mantissa.
func muLaw(b byte) int16 {
	const bias = 0x84
	b = ^b
	x := (int16(b&15)<<3+bias)<<(b>>4&7) - bias
	if b >= 0x80 {
		return -x
	}
	return x
}

// aLaw expands a byte with the same fields, whose even bits are inverted.
func aLaw(b byte) int16 {
	b ^= 0x55
	x := int16(b&15)<<4 + 8
	if exponent := b >> 4 & 7; exponent > 0 {
		x = (x + 0x100) << (exponent - 1)
	}
	if b < 0x80 {
		return -x
	}
	return x
}

// half widens an IEEE 754 half-precision number.
func half(h uint16) float32 {
	sign, rest := uint32(h>>15)<<31, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// The product moves the exponent's bias from 15 to 127, for subnormals too.
	return math.Float32frombits(sign|rest) * 0x1p112
}
