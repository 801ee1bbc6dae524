package recipe

// Threadgroup memory has 32 banks of 4 bytes, and threads that meet in one bank
// take turns.
const bankBytes = 128

// An exchange moves a tile's points between two passes, through cells of
// threadgroup memory. Point i of line l lies in cell
//
//	l*pitch + i + i/(span*radix)*pad.
type exchange struct {
	radix, span int // of the pass that writes; span is the product of the radices before it
	next        int // the radix of the pass that reads
	pad, pitch  int
}

// room returns the most cells that a line may take, padding included.
func (t Tile) room() int { return t.Length + t.Length/8 + min(t.Length, 16) }

// spread chooses the padding that makes the fewest threads share a bank. The
// flags tell whether neighbouring threads write, and read, neighbouring lines.
func (t Tile) spread(e exchange, writeAcross, readAcross bool) exchange {
	banks, blocks := bankBytes/t.cellBytes(), t.Length/(e.span*e.radix)
	best, fewest := e, -1
	for e.pad = range banks {
		least := t.Length + (blocks-1)*e.pad
		for e.pitch = least; e.pitch < least+banks && e.pitch <= t.room(); e.pitch++ {
			turns := t.turns(e, writeAcross, func(j int) int { return j/e.span*e.span*e.radix + j%e.span }) +
				t.turns(e, readAcross, func(j int) int { return j })
			if fewest < 0 || turns < fewest {
				best, fewest = e, turns
			}
			if t.Lines == 1 {
				break
			}
		}
	}
	return best
}

// turns counts the cycles in which the first threads of a group reach the point
// that index gives for their place in the line.
func (t Tile) turns(e exchange, across bool, index func(lane int) int) int {
	banks, threads, total := bankBytes/t.cellBytes(), min(t.GroupSize(), 256), 0
	for first := 0; first < threads; first += banks {
		var waiting [32]int
		longest := 0
		for id := first; id < min(first+banks, threads); id++ {
			line, lane := id/t.Threads, id%t.Threads
			if across {
				line, lane = id%t.Lines, id/t.Lines
			}
			i := index(lane)
			bank := (line*e.pitch + i + i/(e.span*e.radix)*e.pad) % banks
			waiting[bank]++
			longest = max(longest, waiting[bank])
		}
		total += longest
	}
	return total
}
