package tensor

import (
	"cmp"
	"errors"
	"fmt"
)

// Gather picks one element of x along an axis for each element of dst. Both dst
// and index, which is int32, have the shape of x without that axis. Where the
// index equals ignore, usually -1, the result is 0.
//
// It waits for the device, to check the indices. After an error that wraps
// [ErrIndex], dst may be partly written.
func Gather(dst, x, index Tensor, axis int, ignore int32) error {
	return named("Gather", pick(false, dst, x, index, axis, ignore), dst, x, index)
}

// Scatter is the adjoint of [Gather]: it zeroes dst, and puts each element of x
// at its index along the axis, unless that equals ignore.
func Scatter(dst, x, index Tensor, axis int, ignore int32) error {
	return named("Scatter", pick(true, dst, x, index, axis, ignore), dst, x, index)
}

func pick(scatter bool, dst, x, index Tensor, axis int, ignore int32) error {
	wide, narrow := x, dst
	if scatter {
		wide, narrow = dst, x
	}
	if err := cmp.Or(alike(dst, x), index.indexes(narrow), wide.hasAxis(axis)); err != nil {
		return err
	}
	if err := narrow.hasShape(wide.without(axis).Shape()); err != nil || narrow.Len() == 0 {
		return err
	}
	var tmp scratch
	defer tmp.close()
	x, index = tmp.dense(x, dst), tmp.dense(index, dst)
	if err := cmp.Or(x.err, index.err); err != nil {
		return err
	}
	err := intoDense(dst, false, func(dst Tensor) error {
		job := PickJob{Block: wide.around(axis, axis+1), Scatter: scatter, Ignore: ignore, Wide: x.at, Narrow: dst.at, Index: index.at}
		if scatter {
			job.Wide, job.Narrow = dst.at, x.at
			if err := fill(dst, 0); err != nil {
				return err
			}
		}
		return dst.engine.Pick(job)
	})
	if errors.Is(err, ErrIndex) {
		return fmt.Errorf("%w for axis %d, of length %d", err, axis, wide.shape[axis])
	}
	return err
}
