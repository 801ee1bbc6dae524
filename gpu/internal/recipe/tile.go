package recipe

import (
	"cmp"
	"math"
	"slices"
)

const (
	largestRadix = 32
	longestSide  = 4096    // of a matrix's columns
	longestLine  = 1 << 15 // no threadgroup has the registers for more
	mostPoints   = 40      // in one thread's registers

	// unitRegisters is the register file of one compute unit. No driver reports
	// it; NVIDIA's is 64 Ki words, and those of AMD and Apple are near that.
	unitRegisters = 1 << 16

	// Costs count a thread's instructions for each point. A trip reads a point
	// from device memory and writes it back.
	tripCost     = 180
	exchangeCost = 14
)

// A Role is what a tile does besides transforming its lines.
type Role struct {
	Across   bool // neighbouring lines, not neighbouring points, adjoin in memory
	Convolve bool // it filters each spectrum and transforms it back
	Power    bool // it sums the power of many transforms
}

// A Tile is the work of one threadgroup: Stockham transforms of a few lines. The
// points stay in registers, and change threads through threadgroup memory
// between one radix and the next.
type Tile struct {
	Length   int   // points in a line
	Radices  []int // one for each pass; they multiply to Length
	Threads  int   // for each line
	Lines    int
	Split    bool // real and imaginary parts change threads in turn, in half the memory
	Resident int  // groups that should share a compute unit, which caps the registers
	Fine     int  // only twiddle powers below this, and its multiples, are looked up
	Cost     float64
}

// GroupSize returns the threads of the group.
func (t Tile) GroupSize() int { return t.Threads * t.Lines }

// rounds returns how many butterflies of a radix each thread takes.
func (t Tile) rounds(radix int) int { return ceilDiv(t.Length/radix, t.Threads) }

// points returns the most points that a thread holds.
func (t Tile) points() int {
	most := 0
	for _, radix := range t.Radices {
		most = max(most, radix*t.rounds(radix))
	}
	return most
}

// cellBytes returns the size of the values that threads exchange.
func (t Tile) cellBytes() int {
	if t.Split {
		return 4
	}
	return 8
}

// Tiles returns the tiles for lines of a length that fit the limits, cheapest first.
func Tiles(length int, role Role, limits Limits) []Tile {
	if length > longestLine {
		return nil
	}
	var all []Tile
	for _, radices := range factorings(length) {
		for _, threads := range threadCounts(length, radices) {
			for _, lines := range lineCounts(threads, role) {
				t := Tile{Length: length, Radices: radices, Threads: threads, Lines: lines, Fine: 4}
				if t.fit(role, limits) {
					all = append(all, t)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Tile) int { return cmp.Compare(a.Cost, b.Cost) })
	return all
}

// factorings returns the ways to write n as a product of descending radices, with
// at most one more than the fewest possible.
func factorings(n int) [][]int {
	if n == 1 {
		return [][]int{{1}}
	}
	var found [][]int
	var extend func(radices []int, rest, top, left int)
	extend = func(radices []int, rest, top, left int) {
		if rest == 1 && left == 0 {
			found = append(found, slices.Clone(radices))
		}
		for r := min(top, rest); left > 0 && r > 1 && math.Pow(float64(r), float64(left)) >= float64(rest); r-- {
			if rest%r == 0 {
				extend(append(radices, r), rest/r, r, left-1)
			}
		}
	}
	const mostPasses = 6
	for passes := 1; passes <= mostPasses; passes++ {
		enough := len(found) > 0
		extend(nil, n, largestRadix, passes)
		if enough {
			break
		}
	}
	return found
}

// threadCounts returns the numbers of threads that some pass keeps all busy.
func threadCounts(length int, radices []int) []int {
	var counts []int
	for _, radix := range radices {
		for rounds := 1; rounds <= 4; rounds++ {
			if threads := ceilDiv(length/radix, rounds); threads <= length/radices[len(radices)-1] && threads >= length/radices[0]/2 {
				counts = append(counts, threads)
			}
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// lineCounts returns the numbers of lines worth trying in one group.
func lineCounts(threads int, role Role) []int {
	if role.Across {
		return []int{1, 2, 4, 8, 16, 32, 64, 128}
	}
	return slices.Compact([]int{1, max(1, 64/threads), max(1, 128/threads), max(1, 256/threads)})
}

// fit fills in the rest of the tile, and reports whether the device can run it.
func (t *Tile) fit(role Role, limits Limits) bool {
	registers := 2*t.points() + 28
	if role.Power {
		registers += t.points() + 4
	}
	warps := ceilDiv(t.GroupSize(), 32)
	// A unit's registers come in four banks, each serving whole warps.
	resident := unitRegisters / 4 / (32 * registers) * 4 / warps
	if t.points() > mostPoints || t.GroupSize() > min(limits.Threads, 1024) || resident == 0 {
		return false
	}
	bytes := func() int { return t.Lines * t.room() * t.cellBytes() }
	t.Split = bytes() > limits.SharedBytes
	if bytes() > limits.SharedBytes {
		return false
	}
	// Where a group may have 64 KiB at most, the unit has more than one's share.
	t.Resident = min(resident, max(limits.SharedBytes, 64<<10)/bytes(), max(1, 32/warps))
	t.Cost = t.estimate(role)
	return true
}

// estimate returns the time that the tile takes for each point.
func (t Tile) estimate(role Role) float64 {
	work := 0.0
	for i, radix := range t.Radices {
		pass := butterflyCost(radix)
		if i > 0 {
			pass += 7 + exchangeCost
		}
		if i > 0 && t.Split {
			pass += 4
		}
		work += pass * float64(radix*t.rounds(radix)*t.Threads) / float64(t.Length)
	}
	if role.Convolve {
		work *= 2
	}
	work += 10
	if role.Across {
		work += 15
	}
	warps := ceilDiv(t.GroupSize(), 32)
	work *= float64(32*warps) / float64(t.GroupSize())
	// Other groups and warps fill the waits at barriers and for memory.
	work *= 1 + 0.5/float64(t.Resident) + 4/float64(warps*t.Resident)

	adjoining := t.Threads
	switch {
	case role.Across:
		adjoining = t.Lines
	case t.Length == t.Threads*t.points() && t.Length <= 2:
		adjoining = 16
	}
	// Memory moves in sectors of 4 points, and likes runs of 16.
	trip := tripCost * max(1, 4/float64(adjoining)) * (1 + 1.2/float64(min(adjoining, 32)))
	if role.Power {
		trip /= 3
	}
	return math.Cbrt(trip*trip*trip+work*work*work) + work/20
}

// butterflyCost returns the instructions for each point of a radix.
func butterflyCost(radix int) float64 {
	a, b := factors(radix)
	switch {
	case radix <= 2:
		return 2
	case a == 1:
		return float64(radix) + 1
	case radix == 4 || coprime(a, b):
		return butterflyCost(a) + butterflyCost(b)
	}
	return butterflyCost(a) + butterflyCost(b) + 1.5
}

// factors splits a radix in two: into coprime parts if it can, which need no
// twiddles between them, and else evenly. A prime gives 1 and itself.
func factors(radix int) (a, b int) {
	a = 1
	for d := 2; d*d <= radix; d++ {
		if radix%d == 0 && (a == 1 || coprime(d, radix/d) || !coprime(a, radix/a)) {
			a = d
		}
	}
	return a, radix / a
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
