package cpu

import (
	"math"
	"slices"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// A recipe says how to split a transform into columns and rows: see [matrix].
type recipe[F kernel.Float] struct {
	tools         *toolkit[F]
	columns, rows []int // the radices of each, in the order of their passes
	fused         bool  // the columns' one pass also transposes
	batch         int   // groups of lanes that pass through the user's memory together
	cost          float64
}

// largestRadix bounds the general pass, whose cost and error grow with its radix.
const largestRadix = 173

// passCost estimates the cycles that a pass takes for each cell.
func passCost(radix, lanes int) float64 {
	switch {
	case !unrolled(radix):
		return 8 + 0.55*float64(radix)
	case radix > 8 && lanes == 1: // Plain Go has no such kernels.
		return math.Inf(1)
	}
	return [...]float64{1: 2.5, 2: 2.7, 3: 2.8, 4: 2.9, 5: 3.5, 6: 3.6, 7: 4.5, 8: 3.8, 9: 5.6, 10: 4.7, 16: 5.4}[radix]
}

// primeFactors returns the prime factors of n in ascending order.
func primeFactors(n int) []int {
	var factors []int
	for p := 2; p*p <= n; p += 1 + p%2 {
		for ; n%p == 0; n /= p {
			factors = append(factors, p)
		}
	}
	if n > 1 {
		factors = append(factors, n)
	}
	return factors
}

// A menu holds the cheapest passes for each divisor of one length.
type menu struct {
	lanes    int
	divisors []int // ascending
	cost     []float64
	radix    []int // of one pass; the rest are those of the divisor that is left
}

func newMenu(factors []int, lanes int) *menu {
	m := &menu{lanes: lanes, divisors: []int{1}}
	radices, before := []int{16, 10, 9, 8, 6, 4}, 0
	for i, p := range factors {
		if i == 0 || p != factors[i-1] {
			radices, before = append(radices, p), len(m.divisors)
		}
		for _, d := range m.divisors[len(m.divisors)-before:] {
			m.divisors = append(m.divisors, d*p)
		}
	}
	slices.Sort(m.divisors)
	m.cost, m.radix = make([]float64, len(m.divisors)), make([]int, len(m.divisors))
	for i, d := range m.divisors[1:] {
		m.radix[i+1], m.cost[i+1] = m.cheapest(d, radices)
	}
	return m
}

func (m *menu) index(d int) int {
	i, _ := slices.BinarySearch(m.divisors, d)
	return i
}

// cheapest returns which of some radices is best for one pass of length d, and
// the cost of all its passes.
func (m *menu) cheapest(d int, radices []int) (radix int, cost float64) {
	cost = math.Inf(1)
	for _, r := range radices {
		if d%r != 0 {
			continue
		}
		if c := passCost(r, m.lanes) + m.cost[m.index(d/r)]; c < cost-1e-9 {
			radix, cost = r, c
		}
	}
	return radix, cost
}

// radices returns the passes for length d.
func (m *menu) radices(d int) []int {
	var radices []int
	for d > 1 {
		r := m.radix[m.index(d)]
		radices, d = append(radices, r), d/r
	}
	return radices
}

// Cycles for each cell, beyond the passes.
const (
	turnCost      = 4.5
	fusedTurnCost = 3
)

// fusedBytes is the longest signal for a fused recipe, whose twiddles take as
// much memory as the signal does.
const fusedBytes = 128 << 10

// chooseRecipe estimates the cost of each way to split n, and returns the least.
// The cost is infinite if n has a factor that no pass takes.
func chooseRecipe[F kernel.Float](tools *toolkit[F], n int) recipe[F] {
	best, factors := recipe[F]{cost: math.Inf(1)}, primeFactors(n)
	if n > 1 && slices.Max(factors) > largestRadix {
		return best
	}
	for t := tools; t != nil && (t == tools || n < 16*tools.lanes*tools.lanes); t = t.narrower() {
		m := newMenu(factors, t.lanes)
		for _, height := range m.divisors {
			if height >= t.lanes {
				best.consider(t, m, height, n/height)
			}
		}
	}
	return best
}

// consider replaces r if a matrix of that shape is cheaper.
func (r *recipe[F]) consider(t *toolkit[F], m *menu, height, width int) {
	first, columnCost := m.cheapest(height, []int{8, 10, 16, 7, 6, 5, 4, 3, 1})
	last, rowCost := m.cheapest(width, []int{8, 10, 16, 7, 6, 5, 4, 3, 2, 1})
	cellBytes := 2 * t.lanes * sizeOf[F]()
	bytes := height * width * 2 * sizeOf[F]()
	fused := first == height && t.fft.FirstTurn[first] != nil && bytes <= fusedBytes
	if fused {
		columnCost += fusedTurnCost
	} else {
		columnCost += turnCost * float64(ceilDiv(height, t.lanes)*t.lanes) / float64(height)
		columnCost += cacheCost(height*cellBytes) + 40/float64(height)
		rowCost += 20 / float64(width)
	}
	rowCost += cacheCost(width * cellBytes)
	cost := columnCost*float64(height*ceilDiv(width, t.lanes)) + rowCost*float64(width*ceilDiv(height, t.lanes))
	if cost >= r.cost {
		return
	}
	*r = recipe[F]{
		tools: t, fused: fused, cost: cost, batch: 1,
		columns: append([]int{first}, m.radices(height/first)...),
		rows:    append(m.radices(width/last), last),
	}
	if bytes > 256<<10 {
		r.batch = max(1, 256/cellBytes)
	} else {
		r.batch = max(1, 8<<10/(max(height, width)*cellBytes))
	}
}

// cacheCost estimates the cycles for each cell that a column of that size loses
// to cache misses. It rises smoothly, so that squarer shapes win ties.
func cacheCost(bytes int) float64 { return math.Log2(1 + float64(bytes)/(32<<10)) }

func product(factors []int) int {
	n := 1
	for _, f := range factors {
		n *= f
	}
	return n
}
