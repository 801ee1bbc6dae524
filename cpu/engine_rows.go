package cpu

import (
	"slices"

	"github.com/spectrum/spectrum/signal/tensor"
)

// reduceRows does the pieces of a reduction along the last axis: whole rows, or sections of them.
func (r *reduction[T, W]) reduceRows(buffers *stripBuffers[T, W], src []T, lo, hi int) {
	if r.sections > 1 {
		for piece := lo; piece < hi; piece++ {
			outer, section := piece/r.sections, piece%r.sections
			first, at := section*r.sectionRows, section*r.Outer+outer
			value, position := r.reduceRun(src[outer*r.Length:][first:min(first+r.sectionRows, r.Length)], buffers)
			r.partial.values[at], r.partial.positions[at] = value, int32(first+position)
		}
		return
	}
	for ; lo < hi; lo += stripWidth {
		n := min(stripWidth, hi-lo)
		for i := range n {
			value, position := r.reduceRun(src[(lo+i)*r.Length:][:r.Length], buffers)
			buffers.values[i], buffers.positions[i] = value, int32(position)
		}
		r.finish(lo, outcome[W]{buffers.values[:n], buffers.positions[:n]})
	}
}

// reduceRun combines neighbouring values, a batch at a time. It looks for the
// position of an extreme only if that is wanted, and only in the batch that holds it.
func (r *reduction[T, W]) reduceRun(x []T, buffers *stripBuffers[T, W]) (result W, position int) {
	result = W(r.neutral[0])
	if len(x) < shortRun {
		if result = combineRun(r.op, result, x); r.indexed && result != W(r.neutral[0]) {
			position = slices.Index(x, T(result))
		}
		return result, position
	}
	lanes, bestLanes := buffers.folded[:r.kernels.lanes], buffers.folded[maxLanes:][:r.kernels.lanes]
	size, best, bestFolded := 4*foldDepth*len(lanes), -1, 0
	for first := 0; first < len(x); first += size {
		batch, before, folded := x[first:min(first+size, len(x))], result, 0
		if vectors := r.kernels.vectorsIn(len(batch)); !r.wide && vectors >= 2 {
			r.fast.along(&lanes[0], &batch[0], vectors/4, vectors%4)
			result, folded = combineRun(r.op, result, lanes), vectors*len(lanes)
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
	for lane := 0; lane < len(lanes) && folded > 0; lane++ {
		for i := lane; lanes[lane] == value && i < first; i += len(lanes) {
			if x[i] == value {
				first = i
			}
		}
	}
	for x[first] != value {
		first++
	}
	return first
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
