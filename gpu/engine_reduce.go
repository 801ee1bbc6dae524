package gpu

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/spectrum/spectrum/signal/tensor"
)

func reduceProgram(info DeviceInfo) Program {
	return Program{File: "tensor_reduce.h", Entry: "tensor_reduce", Threads: groupSize(info)}
}

func shortReduceProgram(info DeviceInfo) Program {
	return Program{File: "tensor_reduce.h", Entry: "tensor_reduce_short", Threads: groupSize(info)}
}

// reduceParams mirrors the struct in tensor_reduce.h, and these are its modes.
type reduceParams struct {
	mode, whole, flip, resumed        uint32
	results, length, inner, lanes     uint32
	sectionLength, sections           uint32
	divisor, indexed                  uint32
	srcOffset, dstOffset, indexOffset uint32
}

const (
	realSum = iota
	wholeSum
	extremeRank
)

const (
	reduceBatch = 8  // values that a thread loads at once
	busColumns  = 64 // neighbouring columns that make full use of a memory access
	busLanes    = 16 // the same along the last axis
	stateBytes  = 8
	shortLength = 4 // the longest axis that tensor_reduce_short takes
	shortSpread = 4 // the results that each of its threads gives
)

func newReduceParams(job *tensor.ReduceJob) reduceParams {
	p := reduceParams{
		whole: flagWord(job.Src.Type == tensor.Int32), divisor: 1, indexed: flagWord(job.Index.Buffer != nil),
		results: uint32(job.Outer * job.Inner), length: uint32(job.Length), inner: uint32(job.Inner),
		srcOffset: uint32(job.Src.Offset), dstOffset: uint32(job.Dst.Offset), indexOffset: uint32(job.Index.Offset),
	}
	switch {
	case job.Kind >= tensor.Largest:
		p.mode = extremeRank
	case job.Src.Type == tensor.Int32:
		p.mode = wholeSum
	default:
		p.mode = realSum
	}
	switch job.Kind {
	case tensor.Average:
		p.divisor = p.length
	case tensor.Smallest:
		p.flip = math.MaxUint32
	}
	return p
}

// divide shares one launch's axis among lanes and sections, and returns the number of groups.
func (p *reduceParams) divide(threads int) int {
	powerOfTwo := func(atLeast int) int { return 1 << bits.Len(uint(atLeast-1)) }
	length := int(p.length)
	// Combining lanes costs as much as scanning a few batches, so each gets several if it can.
	lanes := powerOfTwo(ceilDiv(length, reduceBatch))
	if p.resumed == 0 {
		lanes = max(lanes/4, min(lanes, busLanes))
	}
	lanes = min(lanes, max(threads/powerOfTwo(min(int(p.inner), busColumns)), 1))
	// Short scans keep the rounding error of a sum small, and give any large job thousands of groups.
	laneLength := min(max(powerOfTwo(ceilDiv(length*int(p.results), 1<<20)), 64), 256)
	p.lanes, p.sectionLength = uint32(lanes), uint32(lanes*laneLength)
	p.sections = uint32(ceilDiv(length, lanes*laneLength))
	return ceilDiv(int(p.results), threads/lanes) * int(p.sections)
}

func (e *engine) Reduce(job tensor.ReduceJob) error {
	return e.submit(func(q *Queue) error {
		var tensors [3]Buffer
		kernel, program := &e.reducer, reduceProgram
		if job.Length <= shortLength {
			kernel, program = &e.shortReducer, shortReduceProgram
		}
		if err := cmp.Or(bind(tensors[:], &job.Dst, &job.Index, &job.Src), e.compileOnce(kernel, program)); err != nil {
			return err
		}
		p := newReduceParams(&job)
		if job.Length <= shortLength {
			q.Launch(*kernel, (*kernel).Groups(ceilDiv(int(p.results), shortSpread)), Params(&p), tensors[:]...)
			return nil
		}
		for pass := 0; ; pass++ {
			groups := p.divide(e.reducer.Threads())
			states, earlier := &e.states[pass%2], &e.states[1-pass%2]
			size := stateBytes
			if p.sections > 1 {
				size *= int(p.results) * int(p.sections)
			}
			if err := cmp.Or(e.grow(states, size), e.grow(earlier, stateBytes)); err != nil {
				return err
			}
			q.Launch(e.reducer, groups, Params(&p), tensors[0], tensors[1], tensors[2], *states, *earlier)
			if p.sections == 1 {
				return nil
			}
			p.length, p.resumed = p.sections, 1
		}
	})
}

// grow replaces b with a buffer of size bytes, unless it is that large already.
func (e *engine) grow(b *Buffer, size int) (err error) {
	if b.Len() < size {
		b.Close()
		*b, err = e.device.NewBuffer(size)
	}
	return err
}
