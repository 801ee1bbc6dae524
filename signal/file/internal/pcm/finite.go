package pcm

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/spectrum/spectrum/signal"
)

// A finiteChecker warns of the first NaN or infinity that passes through it.
type finiteChecker struct {
	source *source
	r      io.Reader
	offset int64
	split  []byte // the start of a number that the last Read cut in two
	found  bool
}

func (c *finiteChecker) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.found {
		return n, err
	}
	data, size := p[:n], c.source.format.Encoding.Size()
	if len(c.split) > 0 {
		data = append(c.split, data...)
	}
	whole := len(data) / size * size
	if !surelyFinite(data[:whole], c.source.format.Encoding) {
		c.locate(data[:whole])
	}
	c.offset += int64(whole)
	c.split = append(c.split[:0], data[whole:]...)
	return n, err
}

func (c *finiteChecker) locate(data []byte) {
	format := c.source.format
	size, value := format.Encoding.Size(), []float64{0}
	for i := 0; i < len(data) && !c.found; i += size {
		if format.Decode(value, data[i:]); math.IsNaN(value[0]) || math.IsInf(value[0], 0) {
			at, frameSize := c.offset+int64(i), int64(format.FrameSize())
			c.source.Warn("finite", "the first value that is not a finite number is %v, at sample %d of channel %d",
				value[0], at/frameSize, at%frameSize*int64(format.Channels)/frameSize+1)
			c.found = true
		}
	}
}

// surelyFinite is a quick test, 32 bytes at a time: adding one to an exponent
// of all ones carries into the sign bit.
func surelyFinite(data []byte, e signal.Encoding) bool {
	exponent, one, sign := uint64(0x7ff<<52), uint64(1<<52), uint64(1<<63)
	if e == signal.F32 {
		exponent, one, sign = 0x7f8000007f800000, 0x0080000000800000, 0x8000000080000000
	}
	var carries uint64
	var tail [32]byte
	copy(tail[:], data[len(data)&^31:])
	le := binary.LittleEndian
	for _, b := range [][]byte{data, tail[:]} {
		for ; len(b) >= 32; b = b[32:] {
			carries |= (le.Uint64(b)&exponent + one) | (le.Uint64(b[8:])&exponent + one) |
				(le.Uint64(b[16:])&exponent + one) | (le.Uint64(b[24:])&exponent + one)
		}
	}
	return carries&sign == 0
}
