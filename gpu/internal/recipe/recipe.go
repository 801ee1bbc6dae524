// Package recipe decides how a GPU computes a Fourier transform. It touches no
// device: limits go in, and plain data comes out, down to the definitions and
// tables that specialise the kernels in package shaders.
//
// A transform that fits one threadgroup is a single [Tile]. A longer one is seen
// as a matrix of two or three dimensions, with a tile and a trip through device
// memory for each (the four-step method). A length with a large prime factor
// becomes a convolution of a convenient length (Bluestein's method).
package recipe

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Limits are what a device allows one threadgroup.
type Limits struct {
	Threads     int
	SharedBytes int // threadgroup memory
}

// A Recipe is the way to transform one length.
type Recipe struct {
	Length int
	Padded int    // the length of Bluestein's convolution, or 0 without one
	Tiles  []Tile // outermost dimension first; their lengths multiply to Points
	Cost   float64
}

// Points returns the length that the tiles transform together.
func (r Recipe) Points() int { return max(r.Length, r.Padded) }

// A planner remembers the best tile for each length and role that it has tried.
type planner struct {
	limits Limits
	power  bool
	tiles  map[tileKey]Tile
}

type tileKey struct {
	length int
	role   Role
}

// New returns the cheapest recipe for n points, n >= 1. With power set, the last
// kernel also keeps a running sum for each point.
func New(n int, power bool, limits Limits) (Recipe, error) {
	p := planner{limits, power, map[tileKey]Tile{}}
	best := p.split(n, false)
	if best.Tiles == nil {
		for _, padded := range paddings(n) {
			if r := p.split(padded, true); r.Cost < best.Cost {
				best, best.Padded = r, padded
			}
		}
	}
	if best.Tiles == nil {
		return Recipe{}, fmt.Errorf("a transform of %d points does not fit this device's threadgroups (%d threads, %d bytes): use --backend cpu",
			n, limits.Threads, limits.SharedBytes)
	}
	best.Length = n
	return best, nil
}

// paddings returns convenient lengths for the convolution that transforms n points.
func paddings(n int) []int {
	var lengths []int
	for _, odd := range []int{1, 3, 5, 7, 9, 15, 21, 25, 27} {
		lengths = append(lengths, odd<<bits.Len(uint((2*n-2)/odd)))
	}
	return slices.DeleteFunc(lengths, func(m int) bool { return m > lengths[0] })
}

// split returns the cheapest way to cover n points with up to three tiles. If
// there is none, the recipe has no tiles and an infinite cost.
func (p *planner) split(n int, convolve bool) Recipe {
	best := Recipe{Cost: math.Inf(1)}
	if !smooth(n) {
		return best
	}
	try := func(lengths ...int) {
		if r := p.cover(lengths, convolve); r.Cost*float64(n) < best.Cost {
			best, best.Cost = r, r.Cost*float64(n)
		}
	}
	try(n)
	if best.Cost < 2*tripCost*float64(n) || best.Tiles != nil && n <= largestRadix {
		return best
	}
	sides := divisors(n, longestSide)
	for _, a := range sides {
		try(a, n/a)
	}
	if best.Cost < 3*tripCost*float64(n) && !convolve {
		return best
	}
	for _, a := range sides {
		for _, b := range sides {
			// Very uneven sides never win, and there are thousands of them.
			if n%(a*b) == 0 && a*b < n && a <= 4*b && b <= 4*a {
				try(a, b, n/(a*b))
			}
		}
	}
	return best
}

// cover returns the recipe with a tile for each length, and its cost per point.
func (p *planner) cover(lengths []int, convolve bool) Recipe {
	var r Recipe
	for i, length := range lengths {
		role := Role{Across: len(lengths) > 1, Power: p.power}
		trips := 1.0
		switch last := i == len(lengths)-1; {
		case convolve && last:
			role = Role{Convolve: true, Power: p.power && i == 0}
		case convolve:
			role.Power, trips = p.power && i == 0, 2
		case !last:
			role.Power = false
		}
		tile, ok := p.tiles[tileKey{length, role}]
		if !ok {
			if all := Tiles(length, role, p.limits); len(all) > 0 {
				tile = all[0]
			}
			p.tiles[tileKey{length, role}] = tile
		}
		if tile.Length == 0 {
			return Recipe{Cost: math.Inf(1)}
		}
		r.Tiles = append(r.Tiles, tile)
		r.Cost += trips * tile.Cost
	}
	return r
}

// smooth reports whether every prime factor of n can be a radix.
func smooth(n int) bool {
	for f := 2; f <= largestRadix; f++ {
		for n%f == 0 {
			n /= f
		}
	}
	return n == 1
}

// divisors returns those of n from 2 to limit, less n itself.
func divisors(n, limit int) []int {
	var found []int
	for d := 2; d <= min(limit, n/2); d++ {
		if n%d == 0 {
			found = append(found, d)
		}
	}
	return found
}
