package cpu

import (
	"math/bits"

	"github.com/spectrum/spectrum/signal/tensor"
)

// packedRun is how many values of a row with gaps are packed at a time. They share a buffer with two vectors.
const packedRun = stripWidth - 2*maxLanes

// reduceRows does the pieces of a reduction along the last axis: whole rows, or sections of them.
func (r *reduction[T, W]) reduceRows(buffers *stripBuffers[T, W], src []T, lo, hi int) {
	if r.sections > 1 {
		for piece := lo; piece < hi; piece++ {
			outer, section := piece/r.sections, piece%r.sections
			first, at := section*r.sectionRows, section*r.Outer+outer
			value, position := r.reduceRun(r.run(src, outer, first, min(r.sectionRows, r.Length-first), buffers), buffers)
			r.partial.values[at], r.partial.positions[at] = value, int32(first+position)
		}
		return
	}
	for ; lo < hi; lo += stripWidth {
		n := min(stripWidth, hi-lo)
		for i := range n {
			value, position := r.reduceRun(r.run(src, lo+i, 0, r.Length, buffers), buffers)
			buffers.values[i], buffers.positions[i] = value, int32(position)
		}
		r.finish(lo, outcome[W]{buffers.values[:n], buffers.positions[:n]})
	}
}

// run returns n values of a row, side by side.
func (r *reduction[T, W]) run(src []T, outer, first, n int, buffers *stripBuffers[T, W]) []T {
	at := outer*r.spacing + first*r.pitch
	if r.pitch == 1 {
		return src[at:][:n]
	}
	packed := buffers.folded[2*maxLanes:][:n]
	copyRun(packed, 0, 1, src, at, r.pitch, n)
	return packed
}

// reduceRun combines neighbouring values, a batch at a time. It looks for the
// position of an extreme only if that is wanted, and only in the batch that holds it.
func (r *reduction[T, W]) reduceRun(x []T, buffers *stripBuffers[T, W]) (result W, position int) {
	result = W(r.neutral[0])
	if r.wide {
		sum, done := r.kernels.wideSum(x, buffers.spare[:])
		return combineRun(r.op, W(sum), x[done:]), 0
	}
	lanes, bestLanes := buffers.folded[:r.kernels.lanes], buffers.folded[maxLanes:][:r.kernels.lanes]
	size, best, bestFolded := 4*foldDepth*len(lanes), -1, 0
	for first := 0; first < len(x); first += size {
		batch, before, folded := x[first:min(first+size, len(x))], result, 0
		if vectors := r.kernels.vectorsIn(len(batch)); vectors >= 2 {
			r.fast.along(&lanes[0], &batch[0], vectors/4, vectors%4)
			result, folded = combineLanes(r.op, result, lanes), vectors*len(lanes)
		}
		if result = combineRun(r.op, result, batch[folded:]); r.indexed && result != before {
			best, bestFolded, lanes, bestLanes = first, folded, bestLanes, lanes
		}
	}
	if best >= 0 {
		position = best + firstOf(T(result), x[best:], bestFolded, bestLanes)
	}
	return result, position
}

// firstOf returns where a value first appears in x. If the start of x has been
// folded into lanes, only the lanes that hold the value need searching.
func firstOf[T tensor.Element](value T, x []T, folded int, lanes []T) int {
	first := folded
	var holders uint // a bit for each lane
	for lane, v := range lanes {
		holders |= bit(v == value) << (lane % maxLanes)
	}
	for ; holders != 0; holders &= holders - 1 {
		// Looking at several values between branches lets the work on short rows overlap.
		for i, step := bits.TrailingZeros(holders), len(lanes); i < first; {
			start, matches := i, uint(0)
			for flag := uint(1); flag < 1<<16 && i < folded; flag, i = 2*flag, i+step {
				matches |= flag * bit(x[i] == value)
			}
			if matches != 0 {
				first = min(first, start+bits.TrailingZeros(matches)*step)
			}
		}
	}
	for x[first] != value {
		first++
	}
	return first
}

// bit compiles without a branch.
func bit(set bool) uint {
	if set {
		return 1
	}
	return 0
}

// combineLanes is combineRun for a vector of results. They hold no NaN
// that an extreme should skip, so it needs no branch on their values.
func combineLanes[T tensor.Element, W float64 | int64](op tensor.Op, result W, lanes []T) W {
	if len(lanes) < 4 || op == tensor.OpAdd {
		return combineRun(op, result, lanes)
	}
	for ; len(lanes) >= 4; lanes = lanes[4:] {
		if op == tensor.OpMax {
			result = max(result, W(max(max(lanes[0], lanes[1]), max(lanes[2], lanes[3]))))
		} else {
			result = min(result, W(min(min(lanes[0], lanes[1]), min(lanes[2], lanes[3]))))
		}
	}
	return result
}

// combineRun takes all of x into one result.
func combineRun[T tensor.Element, W float64 | int64](op tensor.Op, result W, x []T) W {
	switch op {
	case tensor.OpMax:
		for _, v := range x {
			if W(v) > result {
				result = W(v)
			}
		}
	case tensor.OpMin:
		for _, v := range x {
			if W(v) < result {
				result = W(v)
			}
		}
	default:
		for ; len(x) >= 4; x = x[4:] {
			result += (W(x[0]) + W(x[1])) + (W(x[2]) + W(x[3]))
		}
		for _, v := range x {
			result += W(v)
		}
	}
	return result
}
