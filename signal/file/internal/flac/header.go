package flac

import (
	"bytes"
	"math/bits"
)

// maxHeader is the longest that a frame's header can be.
const maxHeader = 16

// The ways in which a frame can code two channels. Smaller codes count
// independent channels from 0.
const (
	leftSide = 8 + iota
	sideRight
	midSide
)

// A header describes one frame.
type header struct {
	length   int   // in bytes
	number   int64 // of the frame, or of its first sample if frames vary in size
	samples  int
	channels byte // how they are coded
}

// position returns the number of the frame's first sample, if next is the frame
// after it. Which way frames are numbered is taken from the two, because old
// encoders did not set the bit that says so.
func (h header) position(next header) (int64, bool) {
	if next.number == h.number+1 {
		return h.number * int64(h.samples), true
	}
	return h.number, next.number == h.number+int64(h.samples)
}

// parseHeader reads the header at the start of data, if there is one that suits the stream.
func (s streamInfo) parseHeader(data []byte) (header, bool) {
	var b [maxHeader]byte
	if copy(b[:], data); b[0] != 0xff || b[1]&0xfe != 0xf8 || b[3]&1 != 0 {
		return header{}, false
	}
	h := header{channels: b[3] >> 4}
	depth := [...]int{s.bits, 8, 12, -1, 16, 20, 24, 32}[b[3]>>1&7]
	if stereo := h.channels >= leftSide && h.channels <= midSide; depth != s.bits || int(h.channels)+1 != s.channels && (!stereo || s.channels != 2) {
		return h, false
	}
	// The number is coded as UTF-8 codes a character.
	ones := bits.LeadingZeros8(^b[4])
	if ones == 1 || ones == 8 {
		return h, false
	}
	h.number, h.length = int64(b[4]&(0x7f>>ones)), 4+max(ones, 1)
	for _, c := range b[5:h.length] {
		h.number = h.number<<6 | int64(c&0x3f)
	}
	extra := func(size int) int {
		x := 0
		for _, c := range b[h.length:][:size] {
			x = x<<8 | int(c)
		}
		h.length += size
		return x
	}
	switch code := int(b[2] >> 4); {
	case code == 1:
		h.samples = 192
	case code >= 2 && code <= 5:
		h.samples = 144 << code
	case code == 6 || code == 7:
		h.samples = extra(code-5) + 1
	case code >= 8:
		h.samples = 1 << code
	}
	rate := [16]int{s.rate, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000, 15: -1}[b[2]&15]
	switch b[2] & 15 {
	case 12:
		rate = 1000 * extra(1)
	case 13:
		rate = extra(2)
	case 14:
		rate = 10 * extra(2)
	}
	h.length++
	return h, h.samples > 0 && rate == s.rate && h.length <= len(data) && crc8(b[:h.length]) == 0
}

// findHeader returns the first header in data[from:] and its index, or -1.
func (s streamInfo) findHeader(data []byte, from int) (header, int) {
	for i := from; i < len(data)-1; i++ {
		n := bytes.IndexByte(data[i:len(data)-1], 0xff)
		if n < 0 {
			break
		}
		if i += n; data[i+1]&0xfe != 0xf8 {
			continue
		}
		if h, ok := s.parseHeader(data[i:]); ok {
			return h, i
		}
	}
	return header{}, -1
}
