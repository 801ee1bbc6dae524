package cpu

import (
	"math"
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// An algorithm holds the tables for the forward transform of one length. It never
// changes, so any number of runners can share it.
type algorithm interface {
	newRunner(threads int) runner
}

// A runner transforms the complex numbers at src into dst, which may be the same
// place. It owns its buffers, so it serves one goroutine at a time.
type runner func(dst, src unsafe.Pointer)

// apartRunner returns a runner that needs dst and src to be apart but has no
// buffers, so that all goroutines can share it, or nil if a has none. Claiming a
// buffer would take a tenth of the time of a short transform.
func apartRunner(a algorithm) runner {
	if a, ok := a.(interface{ apartRunner() runner }); ok {
		return a.apartRunner()
	}
	return nil
}

// newAlgorithm returns the algorithm that is estimated to be quickest.
func newAlgorithm[F kernel.Float](tools *toolkit[F], n int) algorithm {
	direct, factors := chooseRecipe(tools, n), primeFactors(n)
	if n == 1 || unrolled(factors[len(factors)-1]) {
		return direct.build()
	}
	padded := choosePadding(tools, 2*n-1)
	// Each convolution is two transforms, and three products or two permutations.
	bluesteinCost, raderCost := 2*padded.cost+float64(16*n)/float64(tools.lanes)+270, math.Inf(1)
	var shorter recipe[F]
	if len(factors) == 1 {
		shorter = chooseRecipe(tools, n-1)
		raderCost = 2*shorter.cost + permutationCost(n*2*sizeOf[F]())*float64(n) + 140
	}
	switch min(direct.cost, bluesteinCost, raderCost) {
	case direct.cost:
		return direct.build()
	case raderCost:
		return newRader(tools, n, shorter)
	}
	return newBluestein(tools, n, padded)
}

// permutationCost estimates the cycles for each number that Rader's two
// permutations of so many bytes take.
func permutationCost(bytes int) float64 { return 3 + 2*math.Log2(1+float64(bytes)/(256<<10)) }

// choosePadding returns the cheapest recipe for a length of n or a little more.
func choosePadding[F kernel.Float](tools *toolkit[F], n int) recipe[F] {
	best := recipe[F]{cost: math.Inf(1)}
	for _, length := range []int{1, 3, 5, 7, 9, 15, 25, 35} {
		for length < n {
			length *= 2
		}
		if r := chooseRecipe(tools, length); r.cost < best.cost {
			best = r
		}
	}
	return best
}
