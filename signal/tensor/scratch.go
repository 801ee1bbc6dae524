package tensor

import (
	"cmp"
	"unsafe"
)

// scratch owns the temporary tensors of one operation. A failure to make one
// travels in the tensor, like that of a view.
type scratch struct{ buffers []Buffer }

func (s *scratch) close() {
	for _, buffer := range s.buffers {
		buffer.Close()
	}
}

// alloc returns a dense tensor, with any contents, on the engine of like and of its type.
func (s *scratch) alloc(like Tensor, shape ...int) Tensor {
	t, err := alloc(like.engine, like.at.Type, shape)
	if err != nil {
		return Tensor{err: err}
	}
	s.buffers = append(s.buffers, t.at.Buffer)
	return t
}

// clone returns a dense copy of t.
func (s *scratch) clone(t Tensor) Tensor {
	c := s.alloc(t, t.dims()...)
	c.err = run(c, t)
	return c
}

// dense returns t itself if it is dense and apart from all of written, or else a copy that is.
func (s *scratch) dense(t Tensor, written ...Tensor) Tensor {
	if t.err != nil || t.isDense() {
		return s.apart(t, written...)
	}
	return s.clone(t)
}

// apart returns t itself if it shares no memory with any of written, or else a copy.
func (s *scratch) apart(t Tensor, written ...Tensor) Tensor {
	for i := range written {
		if t.err == nil && overlap(&t, &written[i]) {
			return s.clone(t)
		}
	}
	return t
}

// intoDense lets write fill dst, through a dense stand-in if dst is not dense.
// With keep, the stand-in starts with the contents of dst.
func intoDense(dst Tensor, keep bool, write func(dense Tensor) error) error {
	if dst.isDense() {
		return write(dst)
	}
	var tmp scratch
	defer tmp.close()
	var dense Tensor
	if keep {
		dense = tmp.clone(dst)
	} else {
		dense = tmp.alloc(dst, dst.dims()...)
	}
	if err := cmp.Or(dst.writable(), dense.err); err != nil {
		return err
	}
	if err := write(dense); err != nil {
		return err
	}
	return run(dst, dense)
}

// A place is a byte of some memory. All host buffers count as one memory, since
// two of them may wrap the same slice.
type place struct {
	memory Buffer
	byte   int
}

// start returns where the first element of t lies.
func (t *Tensor) start() place {
	offset := t.at.Offset * t.at.Type.Size()
	if host, ok := t.at.Buffer.(*HostBuffer); ok {
		return place{nil, int(uintptr(unsafe.Pointer(unsafe.SliceData(host.Bytes)))) + offset}
	}
	return place{t.at.Buffer, offset}
}

// reach returns the range of bytes that t lies in, counted from its start.
func (t *Tensor) reach() (lo, hi int) {
	for axis, length := range t.dims() {
		span := (length - 1) * t.at.Strides[axis]
		lo, hi = lo+min(span, 0), hi+max(span, 0)
	}
	return lo * t.at.Type.Size(), (hi + 1) * t.at.Type.Size()
}

// overlap reports whether two tensors may share memory.
func overlap(a, b *Tensor) bool {
	p, q := a.start(), b.start()
	if a.absent() || b.absent() || p.memory != q.memory || a.Len() == 0 || b.Len() == 0 {
		return false
	}
	aLo, aHi := a.reach()
	bLo, bHi := b.reach()
	return p.byte+aLo < q.byte+bHi && q.byte+bLo < p.byte+aHi
}

// coincide reports whether two tensors of one shape are the same elements in the same order.
func coincide(a, b *Tensor) bool {
	for axis, length := range a.dims() {
		if length > 1 && a.at.Strides[axis] != b.at.Strides[axis] {
			return false
		}
	}
	return a.at.Type == b.at.Type && a.start() == b.start()
}
