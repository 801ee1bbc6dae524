package flac

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/spectrum/spectrum/internal/raw"
)

// maxOrder is the most past samples that a predictor uses.
const maxOrder = 32

var (
	errCutOff  = errors.New("the frame is cut off")
	errDamaged = errors.New("the frame is damaged")
)

// A frameDecoder keeps its buffers between frames. Samples are 64 bits wide,
// because the difference of two channels takes 33 and a prediction more.
type frameDecoder struct {
	bitReader
	planes [8][]int64 // each channel's samples, after maxOrder unused ones
}

// decode writes the interleaved samples of the frame that starts data to dst.
func (d *frameDecoder) decode(dst, data []byte, h header, s streamInfo) error {
	d.bitReader = bitReader{data, 8 * uint(h.length)}
	ok := true
	for c := 0; c < s.channels && ok; c++ {
		depth := uint(s.bits)
		if c == 0 && h.channels == sideRight || c == 1 && (h.channels == leftSide || h.channels == midSide) {
			depth++
		}
		d.planes[c] = slices.Grow(d.planes[c][:0], maxOrder+h.samples)[:maxOrder+h.samples]
		ok = d.subframe(d.planes[c], depth)
	}
	if d.at = (d.at+7)&^7 + 16; d.overran() {
		return errCutOff
	}
	if !ok || crc16(data[:d.at/8]) != 0 {
		return errDamaged
	}
	// A tag may follow the last frame, but not a frame that was not recognised.
	if rest := data[d.at/8:]; len(rest) >= maxHeader && rest[0] == 0xff && rest[1]&0xfe == 0xf8 {
		return errDamaged
	}
	if h.channels >= leftSide {
		decorrelate(d.planes[0][maxOrder:], d.planes[1][maxOrder:], h.channels)
	}
	for c, plane := range d.planes[:s.channels] {
		pack(dst, plane[maxOrder:], c, s)
	}
	return nil
}

func decorrelate(left, right []int64, coding byte) {
	right = right[:len(left)]
	switch coding {
	case leftSide:
		for i, x := range left {
			right[i] = x - right[i]
		}
	case sideRight:
		for i, x := range right {
			left[i] += x
		}
	default:
		for i, side := range right {
			sum := left[i]<<1 | side&1
			left[i], right[i] = (sum+side)>>1, (sum-side)>>1
		}
	}
}

// pack writes one channel's samples into frames.
func pack(dst []byte, samples []int64, channel int, s streamInfo) {
	size, stride := s.sampleSize(), s.frameSize()
	if size == 2 {
		words, at := raw.As[int16](dst), channel
		for _, x := range samples {
			words[at] = int16(x)
			at += s.channels
		}
		return
	}
	for i, x := range samples {
		switch b := dst[i*stride+channel*size:]; size {
		case 1:
			b[0] = byte(x)
		case 3:
			b[2], b[1], b[0] = byte(x>>16), byte(x>>8), byte(x)
		default:
			binary.LittleEndian.PutUint32(b, uint32(x))
		}
	}
}

// subframe decodes one channel, and reports whether its coding is valid.
func (d *frameDecoder) subframe(plane []int64, depth uint) bool {
	samples := plane[maxOrder:]
	coding, wasted := d.unsigned(7), uint(0)
	if d.unsigned(1) == 1 {
		wasted = d.unary() + 1
	}
	if wasted >= depth {
		return false
	}
	depth -= wasted
	switch {
	case coding == 0:
		x := d.signed(depth)
		for i := range samples {
			samples[i] = x
		}
	case coding == 1:
		d.verbatim(samples, depth)
	case coding >= 8 && coding <= 12 || coding >= 32 && coding < 64:
		if !d.predicted(plane, coding, depth) {
			return false
		}
	default:
		return false
	}
	for i := 0; wasted > 0 && i < len(samples); i++ {
		samples[i] <<= wasted
	}
	return true
}

func (d *frameDecoder) verbatim(samples []int64, depth uint) {
	for i := range samples {
		samples[i] = d.signed(depth)
	}
}

// predicted decodes a subframe with a fixed or a stored linear predictor.
func (d *frameDecoder) predicted(plane []int64, coding, depth uint) bool {
	samples, order := plane[maxOrder:], int(coding-8)
	if coding >= 32 {
		order = int(coding - 31)
	}
	if order > len(samples) {
		return false
	}
	d.verbatim(samples[:order], depth)
	var weights [maxOrder]int64 // of the latest sample first
	var shift int64
	if coding < 32 {
		copy(weights[:], [...][]int64{{}, {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}}[order])
	} else {
		precision := d.unsigned(4) + 1
		if shift = d.signed(5); precision == 16 || shift < 0 {
			return false
		}
		d.verbatim(weights[:order], precision)
	}
	if !d.residual(samples, order) {
		return false
	}
	predict(plane, &weights, order, uint(shift))
	return true
}

// residual decodes the prediction's errors into samples[order:].
func (d *frameDecoder) residual(samples []int64, order int) bool {
	method, split := d.unsigned(2), d.unsigned(4)
	size, width := len(samples)>>split, 4+method
	if method > 1 || bits.TrailingZeros(uint(len(samples))) < int(split) || size < order {
		return false
	}
	for start, end := order, size; end <= len(samples) && !d.overran(); start, end = end, end+size {
		if k := d.unsigned(width); k == 1<<width-1 {
			d.verbatim(samples[start:end], d.unsigned(5))
		} else {
			d.rice(samples[start:end], k)
		}
	}
	return true
}
