package tensortest

import (
	"errors"
	"math"
	"slices"

	"github.com/spectrum/spectrum/signal/tensor"
)

func reductionProperties() []property {
	random := func(check func(*trial, []int, ...int)) func(*trial) {
		return func(c *trial) {
			shape := c.shape(0)
			check(c, shape, c.Perm(len(shape))[:c.IntN(len(shape)+1)]...)
		}
	}
	return []property{
		{"Sum and Mean", random(checkSums)},
		{"extremes", random(checkExtremes)},
		{"Gather and Scatter", func(c *trial) { shape := c.shape(1); checkPick(c, shape, c.IntN(len(shape))) }},
	}
}

// groups returns the shape that a reduction leaves, and the values behind each of its elements.
func groups(x array, axes []int) (kept []int, values [][]float64) {
	shape := x.Shape()
	stays := func(axis int) bool { return len(axes) > 0 && !slices.Contains(axes, axis) }
	for axis, length := range shape {
		if stays(axis) {
			kept = append(kept, length)
		}
	}
	values = make([][]float64, size(kept))
	for _, index := range indices(shape) {
		group := 0
		for axis, i := range index {
			if stays(axis) {
				group = group*shape[axis] + i
			}
		}
		values[group] = append(values[group], x.at(index...))
	}
	return kept, values
}

func checkSums(c *trial, shape []int, axes ...int) {
	draw := func() float64 { return math.Abs(c.number()) }
	within := tolerance{units: 8}
	if c.typ == tensor.Int32 {
		draw, within = c.extreme, exact
	}
	x := c.arrayOf(c.typ, draw, shape)
	kept, values := groups(x, axes)
	sums, means := make([]float64, len(values)), make([]float64, len(values))
	for i, group := range values {
		for _, v := range group {
			sums[i] += v
		}
		if means[i] = sums[i] / float64(len(group)); c.typ == tensor.Int32 {
			sums[i], means[i] = float64(int32(int64(sums[i]))), truncated(means[i])
		}
	}
	dst := c.array(kept...)
	c.must(tensor.Sum(dst.Tensor, x.Tensor, axes...))
	c.expectValues(dst, within, sums...)
	c.must(tensor.Mean(dst.Tensor, x.Tensor, axes...))
	c.expectValues(dst, within, means...)
}

// firstBest returns the first largest of sign times each value, counting NaN as the least.
func firstBest(values []float64, sign float64) (position int, value float64) {
	best := math.Inf(-1)
	for i, v := range values {
		if sign*v > best {
			position, best = i, sign*v
		}
	}
	return position, sign * best
}

func checkExtremes(c *trial, shape []int, axes ...int) {
	draws := []func() float64{c.number, c.extreme, func() float64 { return float64(c.IntN(1<<20) - 1<<19) }}
	x := c.arrayOf(c.typ, draws[c.IntN(len(draws))], shape)
	kept, values := groups(x, axes)
	dst, index := c.array(kept...), c.arrayOf(tensor.Int32, func() float64 { return -7 }, kept)
	if x.Len() == 0 && dst.Len() > 0 {
		if tensor.Max(dst.Tensor, x.Tensor, axes...) == nil {
			c.Fatalf("the maximum of %v over %v is not an error", x.Tensor, axes)
		}
		return
	}
	for _, sign := range []float64{1, -1} {
		plain, indexed, whole := tensor.Max, tensor.MaxIndex, tensor.ArgMax
		if sign < 0 {
			plain, indexed, whole = tensor.Min, tensor.MinIndex, tensor.ArgMin
		}
		var positions, extremes []float64
		for _, group := range values {
			position, value := firstBest(group, sign)
			positions, extremes = append(positions, float64(position)), append(extremes, value)
		}
		c.must(plain(dst.Tensor, x.Tensor, axes...))
		c.expectValues(dst, exact, extremes...)
		c.must(tensor.Fill(dst.Tensor, 0))
		c.must(indexed(dst.Tensor, index.Tensor, x.Tensor, axes...))
		c.expectValues(dst, exact, extremes...)
		c.expectValues(index, exact, positions...)
		if len(kept) == 0 {
			if position, value, err := whole(x.Tensor); err != nil || float64(position) != positions[0] || value != extremes[0] {
				c.Fatalf("the extreme of %v is %v at %d (%v), want %v at %v", x.Tensor, value, position, err, extremes[0], positions[0])
			}
		}
	}
}

func checkPick(c *trial, shape []int, axis int) {
	length, rest := shape[axis], slices.Delete(slices.Clone(shape), axis, axis+1)
	ignore := []int{-1, -1, 0, 9999}[c.IntN(4)]
	index := c.arrayOf(tensor.Int32, func() float64 {
		if length == 0 || c.oneIn(5) {
			return float64(ignore)
		}
		return float64(c.IntN(length))
	}, rest)

	wide, narrow := c.array(shape...), c.array(rest...)
	c.must(tensor.Gather(narrow.Tensor, wide.Tensor, index.Tensor, axis, int32(ignore)))
	c.expect(narrow, exact, func(i []int) float64 {
		if k := int(index.at(i...)); k != ignore {
			return wide.at(slices.Insert(slices.Clone(i), axis, k)...)
		}
		return 0
	})

	narrow = c.array(rest...)
	c.must(tensor.Scatter(wide.Tensor, narrow.Tensor, index.Tensor, axis, int32(ignore)))
	c.expect(wide, exact, func(i []int) float64 {
		j := slices.Delete(slices.Clone(i), axis, axis+1)
		return when(i[axis] == int(index.at(j...)) && i[axis] != ignore, narrow.at(j...), 0)
	})

	for _, outside := range []float64{float64(length + 1), -2} {
		c.must(tensor.Fill(index.Tensor, outside))
		gathered := tensor.Gather(narrow.Tensor, wide.Tensor, index.Tensor, axis, -1)
		scattered := tensor.Scatter(wide.Tensor, narrow.Tensor, index.Tensor, axis, -1)
		if index.Len() > 0 && (!errors.Is(gathered, tensor.ErrIndex) || !errors.Is(scattered, tensor.ErrIndex)) {
			c.Fatalf("index %v on an axis of %d gives %v and %v", outside, length, gathered, scattered)
		}
	}
}
