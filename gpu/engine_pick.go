package gpu

import (
	"cmp"

	"github.com/spectrum/spectrum/signal/tensor"
)

func pickProgram(info DeviceInfo) Program {
	return Program{File: "tensor_pick.h", Entry: "tensor_pick", Threads: groupSize(info)}
}

// pickParams mirrors the struct in tensor_pick.h.
type pickParams struct {
	scatter, count, length, inner, ignore uint32
	wideOffset, narrowOffset, indexOffset uint32
	outerStride, stride, innerStride      uint32
}

func (e *engine) Pick(job tensor.PickJob) error {
	p := pickParams{
		flagWord(job.Scatter), uint32(job.Outer * job.Inner), uint32(job.Length), uint32(job.Inner), uint32(job.Ignore),
		uint32(job.Wide.Offset), uint32(job.Narrow.Offset), uint32(job.Index.Offset),
		uint32(job.Wide.Strides[0]), uint32(job.Wide.Strides[1]), uint32(job.Wide.Strides[2]),
	}
	return e.submit(func(q *Queue) error {
		var tensors [3]Buffer
		if err := cmp.Or(bind(tensors[:], &job.Wide, &job.Narrow, &job.Index), e.compileOnce(&e.picker, pickProgram)); err != nil {
			return err
		}
		flag, err := e.take(word)
		if err != nil {
			return err
		}
		defer e.giveBack(flag)
		var outside [word]byte
		if err := q.Write(flag, outside[:]); err != nil {
			return err
		}
		q.Launch(e.picker, e.picker.Groups(int(p.count)), Params(&p), tensors[0], tensors[1], tensors[2], flag)
		if err := q.Read(outside[:], flag); err != nil || outside[0] == 0 {
			return err
		}
		return tensor.ErrIndex
	})
}
