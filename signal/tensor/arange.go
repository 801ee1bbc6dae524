package tensor

import (
	"cmp"
	"fmt"
	"math"
)

// Arange fills dst, in row-major order, with even steps from lo up to, but not
// including, hi. An int32 tensor gets each value rounded down.
func Arange(dst Tensor, lo, hi float64) error {
	err := cmp.Or(dst.Err(), dst.at.Type.holds(lo, hi))
	if span := hi - lo; err == nil && (math.IsNaN(span) || math.IsInf(span, 0)) {
		err = fmt.Errorf("the range from %v to %v is not finite", lo, hi)
	}
	if err == nil && dst.Len() > 0 {
		err = intoDense(dst, false, func(dense Tensor) error { return arange(dense.Reshape(dst.Len()), lo, hi) })
	}
	return named("Arange", err, dst)
}

// arange writes the values as rows: each is its first value plus one shared row
// of offsets. So the host makes only about 2√n values, each rounded once.
func arange(dst Tensor, lo, hi float64) error {
	n := dst.Len()
	step := (hi - lo) / float64(n)
	width := 1
	if n > 1<<12 && (dst.at.Type != Int32 || step == math.Trunc(step)) {
		width = int(math.Sqrt(float64(n)))
	}
	rows := n / width
	var tmp scratch
	defer tmp.close()
	starts := tmp.ramp(dst, rows+1, lo, float64(width)*step)
	offsets := tmp.ramp(dst, width, 0, step)
	body, tail := dst.Slice(0, 0, rows*width).Reshape(rows, width), dst.Slice(0, rows*width, n)
	return cmp.Or(
		run(body, starts.Slice(0, 0, rows).Reshape(rows, 1), OpAdd.With(offsets)),
		run(tail, starts.Index(0, rows), OpAdd.With(offsets.Slice(0, 0, tail.Len()))),
	)
}

// ramp returns n values, step apart, that the host has computed in float64.
func (s *scratch) ramp(like Tensor, n int, first, step float64) Tensor {
	t := s.alloc(like, n)
	switch like.at.Type {
	case Float32:
		t.err = uploadRamp[float32](t, first, step)
	case Int32:
		t.err = uploadRamp[int32](t, first, step)
	case Float64:
		t.err = uploadRamp[float64](t, first, step)
	}
	return t
}

func uploadRamp[T Element](dst Tensor, first, step float64) error {
	values := make([]T, dst.Len())
	for i := range values {
		// The conversion keeps the product from fusing, so that every platform rounds alike.
		v := first + float64(float64(i)*step)
		if dst.at.Type == Int32 {
			v = math.Floor(v)
		}
		values[i] = T(v)
	}
	return Upload(dst, values)
}
