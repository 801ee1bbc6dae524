package signal

import (
	"encoding/binary"
	"math"
	"sync/atomic"
)

// A screen finds the rare numbers that need a closer look, eight bytes at a time:
// those near the limit of a full-scale range, and NaN and infinities. For a word x,
// a lane's top bit is set there in (x + add) & (from - x) for integers, and in
// x&keep + add for floats. A carry between lanes only blurs the margin.
type screen struct {
	add, from, keep, top uint64
	step                 int // bytes from one word to the next
}

// screenChunk is the bytes tested at once. Whole words of any encoding fill it.
const screenChunk = 48

// rail is the share of full scale from which a flat top counts as clipping.
// It admits the top code of a 12-bit converter.
const rail = 1 - 1.0/2048

func newScreen(format Format, fullScale bool) screen {
	size := format.Encoding.Size()
	bits := 8 * size
	everyLane := func(lane uint64) (word uint64) {
		for shift := 0; shift+bits <= 64; shift += bits {
			word |= lane & (1<<bits - 1) << shift
		}
		return word
	}
	if format.Encoding.Float() {
		limit := math.Inf(1)
		if fullScale {
			limit = rail
		}
		pattern := math.Float64bits(limit)
		if size == 4 {
			pattern = uint64(math.Float32bits(float32(limit)))
		}
		// A magnitude from limit up carries into the sign bit.
		sign := uint64(1) << (bits - 1)
		return screen{keep: everyLane(sign - 1), add: everyLane(sign - pattern), top: everyLane(sign), step: 8}
	}
	// Modulo the range its two ends are neighbours, and adding wrap puts them at -1
	// and 0. Only there is the sum negative a margin below, and not a margin above.
	half := uint64(1) << min(max(int(math.Round(-math.Log2(format.Step))), 3), bits-1)
	wrap, margin := half-uint64(int64(math.Round(format.Zero))), half/1024+3
	return screen{add: everyLane(wrap - margin), from: everyLane(^(wrap + margin)), top: everyLane(half), step: 8 / size * size}
}

// next returns the offset of the first chunk from start on that may hold such a
// number. The last bytes before end always may.
func (s *screen) next(block []byte, start, end int) int {
	le := binary.LittleEndian
	add, from, keep, top := s.add, s.from, s.keep, s.top
	rest := block[start:end]
	switch {
	case keep != 0:
		for ; len(rest) > screenChunk; rest = rest[screenChunk:] {
			test := func(word []byte) uint64 { return le.Uint64(word)&keep + add }
			if (test(rest)|test(rest[8:])|test(rest[16:])|test(rest[24:])|test(rest[32:])|test(rest[40:]))&top != 0 {
				break
			}
		}
	case s.step == 8:
		for ; len(rest) > screenChunk; rest = rest[screenChunk:] {
			test := func(word []byte) uint64 { x := le.Uint64(word); return (x + add) & (from - x) }
			if (test(rest)|test(rest[8:])|test(rest[16:])|test(rest[24:])|test(rest[32:])|test(rest[40:]))&top != 0 {
				break
			}
		}
	default:
		for ; len(rest) > screenChunk+2; rest = rest[screenChunk:] {
			test := func(word []byte) uint64 { x := le.Uint64(word); return (x + add) & (from - x) }
			if (test(rest)|test(rest[6:])|test(rest[12:])|test(rest[18:])|test(rest[24:])|test(rest[30:])|test(rest[36:])|test(rest[42:]))&top != 0 {
				break
			}
		}
	}
	return end - len(rest)
}

// A clipCounter counts the samples in flat tops at full scale, and notices NaN
// and infinities on the way.
type clipCounter struct {
	format    Format
	fullScale bool
	screen    screen
	counts    []atomic.Int64 // per channel
	total     atomic.Int64
}

// enoughClipped ends the count, so that a long, badly clipped file stays fast.
const enoughClipped = 100_000

func newClipCounter(format Format, fullScale bool) *clipCounter {
	return &clipCounter{
		format: format, fullScale: fullScale,
		screen: newScreen(format, fullScale), counts: make([]atomic.Int64, format.Channels),
	}
}

// scan looks through whole frames, and reports whether any number is not finite.
func (c *clipCounter) scan(block []byte) (missing bool) {
	if c.fullScale && c.total.Load() >= enoughClipped {
		c.fullScale, c.screen = false, newScreen(c.format, false)
	}
	if !c.fullScale && !c.format.Encoding.Float() {
		return false
	}
	const piece = screenChunk << 14
	if len(block) < 4*piece {
		return c.scanPart(block, 0, len(block))
	}
	var found atomic.Bool
	inParallel((len(block)+piece-1)/piece, piece, func(i int) {
		if c.scanPart(block, i*piece, min((i+1)*piece, len(block))) {
			found.Store(true)
		}
	})
	return found.Load()
}

func (c *clipCounter) scanPart(block []byte, start, end int) (missing bool) {
	size, width := c.format.Encoding.Size(), c.format.Width()
	var one [1]float64
	value := func(i int) float64 {
		c.format.Decode(one[:], block[i*size:])
		return one[0]
	}
	quantum := max(c.format.Step, 1.0/(1<<23))
	if c.format.Encoding.Float() {
		quantum = 1.0 / (1 << 15)
	}
	var chunk [screenChunk]float64
	for at := c.screen.next(block, start, end); at < end; at = c.screen.next(block, min(at+screenChunk, end), end) {
		values := chunk[:min(screenChunk, end-at)/size]
		c.format.Decode(values, block[at:])
		for j, v := range values {
			headroom := 1 - math.Abs(v)
			if !finite(v) {
				missing = true
			} else if c.fullScale && math.Abs(headroom) <= max(1-rail, 1.01*quantum) {
				i := at/size + j
				if run := flatTop(value, i, width, len(block)/size, max(quantum, headroom)); run > 0 {
					c.counts[i%width*c.format.Channels/width].Add(int64(run))
					c.total.Add(int64(run))
				}
			}
		}
	}
	return missing
}

// flatTop returns the length of the clipped stretch that starts at number i of n,
// or 0. A smooth crest rounded to the quantum is flat too, but is reached gently:
// as a parabola that stays within one quantum for the length of the run. The top
// of a square wave is reached from another flat stretch.
func flatTop(value func(int) float64, i, stride, n int, quantum float64) int {
	if i < 2*stride || i+stride >= n {
		return 0
	}
	top := value(i)
	if value(i+stride) != top {
		return 0
	}
	before, earlier := value(i-stride), value(i-2*stride)
	if before == top || before == earlier {
		return 0
	}
	run := 2
	for i+run*stride < n && value(i+run*stride) == top {
		run++
	}
	reach := 1 + 4/float64(run-1)
	if depth := max(math.Abs(top-before), math.Abs(top-earlier)); depth > quantum*(1+reach*reach) {
		return run
	}
	return 0
}
