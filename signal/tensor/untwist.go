package tensor

import (
	"cmp"
	"slices"
)

// untwist spares a copy of x if that is a transposed or flipped view.
// It puts the axes back in the memory's order and direction, and does the
// same to the results, which lack the reduced axes. Those keep their own order and
// direction unless anyOrder is set. It returns where they now are.
func untwist(x *Tensor, reduced [MaxRank]bool, anyOrder bool, results ...*Tensor) [MaxRank]bool {
	size := func(axis int) int { return max(x.at.Strides[axis], -x.at.Strides[axis]) }
	var axes, keptAxes, reducedAxes [MaxRank]int
	for axis := range axes {
		axes[axis] = axis
	}
	order := axes[:x.rank]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })

	var moved, flipped [MaxRank]bool
	view, kept, gone := x.Transpose(order...), keptAxes[:0], reducedAxes[:0]
	for to, axis := range order {
		backward := x.at.Strides[axis] < 0 && (anyOrder || !reduced[axis])
		if backward {
			view = view.Flip(to)
		}
		if moved[to] = reduced[axis]; moved[to] {
			gone = append(gone, axis)
			continue
		}
		flipped[len(kept)] = backward
		kept = append(kept, axis-count(reduced[:axis]))
	}
	if !anyOrder && !slices.IsSorted(gone) {
		return reduced
	}
	*x = view
	for _, result := range results {
		if result.absent() || len(kept) == 0 {
			continue
		}
		*result = result.Transpose(kept...)
		for axis := range kept {
			if flipped[axis] {
				*result = result.Flip(axis)
			}
		}
	}
	return moved
}

func count(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}
