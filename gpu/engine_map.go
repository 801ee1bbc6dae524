package gpu

import (
	"math/bits"
	"strings"

	"github.com/spectrum/spectrum/signal/tensor"
)

// mapQuads is how many groups of four elements a thread takes through a chain.
// More would spread the cost of choosing each step further, but take more registers.
const mapQuads = 2

// mapSteps is a job's steps, and one more that loads the first input.
const mapSteps = tensor.MaxSteps + 1

func mapProgram(info DeviceInfo) Program {
	defines := Defines{"QUADS": mapQuads, "MAX_RANK": tensor.MaxRank, "MAX_STEPS": mapSteps}
	for op := range tensor.NumOps {
		defines["OP_"+strings.ToUpper(op.String())] = int(op)
	}
	return Program{File: "tensor_map.h", Entry: "tensor_map", Threads: groupSize(info), Defines: defines}
}

// These mirror the structs in tensor_map.h.
type (
	mapAxis    struct{ length, multiplier, shift uint32 }
	mapStep    struct{ op, operand, value uint32 }
	mapOperand struct {
		whole, offset uint32
		strides       [tensor.MaxRank]uint32
	}
	mapParams struct {
		rank, quads, columns, steps uint32
		axes                        [tensor.MaxRank]mapAxis
		operands                    [1 + tensor.MaxInputs]mapOperand
		program                     [mapSteps]mapStep
	}
)

// newMapAxis finds the constants for which n/length is (n·multiplier/2³² + n) >> shift,
// for every n under 2³¹.
func newMapAxis(length int) mapAxis {
	shift := bits.Len(uint(length - 1))
	return mapAxis{uint32(length), uint32((1<<shift-length)<<32/length + 1), uint32(shift)}
}

func (e *engine) Map(job tensor.MapJob) error {
	last := job.Rank - 1
	p := mapParams{rank: uint32(job.Rank), quads: 1, columns: uint32(job.Shape[last])}
	job.Shape[last] = ceilDiv(job.Shape[last], 4)
	for axis, length := range job.Shape[:job.Rank] {
		p.axes[last-axis] = newMapAxis(length)
		p.quads *= uint32(length)
	}
	operands := [len(p.operands)]*tensor.Operand{&job.Dst, &job.In[0], &job.In[1], &job.In[2], &job.In[3]}
	for i, o := range operands[:1+job.Inputs] {
		p.operands[i] = mapOperand{whole: flagWord(o.Type == tensor.Int32), offset: uint32(o.Offset)}
		for axis, stride := range o.Strides[:job.Rank] {
			p.operands[i].strides[last-axis] = uint32(stride)
		}
	}
	program := p.program[:0]
	if job.Inputs > 0 {
		program = append(program, mapStep{op: uint32(tensor.OpSet), operand: 1})
	}
	for _, step := range job.Program[:job.Steps] {
		operand := uint32(step.Input) + flagWord(step.Input > 0)
		program = append(program, mapStep{uint32(step.Op), operand, wordOf(job.Dst.Type, step.Value)})
	}
	p.steps = uint32(len(program))

	return e.submit(func(q *Queue) error {
		var buffers [len(operands)]Buffer
		if err := bind(buffers[:], operands[:]...); err != nil {
			return err
		}
		if err := e.compileOnce(&e.mapper, mapProgram); err != nil {
			return err
		}
		q.Launch(e.mapper, e.mapper.Groups(ceilDiv(int(p.quads), mapQuads)), Params(&p), buffers[:]...)
		return nil
	})
}
