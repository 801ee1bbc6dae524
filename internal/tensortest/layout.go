package tensortest

import (
	"math"
	"slices"

	"github.com/spectrum/spectrum/signal/tensor"
)

func layoutProperties() []property {
	return []property{
		{"Arange", func(c *trial) { checkArange(c, c.shape(0), c.number(), 100*c.number()) }},
		{"Permute", func(c *trial) { shape := c.shape(0); checkPermute(c, shape, c.Perm(len(shape))...) }},
		{"Read and Write", checkSubscripts},
		{"Reverse", checkReverse},
		{"Concat and Split", checkParts},
		{"image columns", checkImages},
	}
}

func checkArange(c *trial, shape []int, lo, hi float64) {
	dst, want := c.array(shape...), make([]float64, size(shape))
	within := tolerance{units: 2, floor: math.Abs(lo) + math.Abs(hi)}
	for i := range want {
		if want[i] = lo + float64(float64(i)*((hi-lo)/float64(len(want)))); c.typ == tensor.Int32 {
			want[i], within = math.Floor(want[i]), exact
		}
	}
	c.must(tensor.Arange(dst.Tensor, lo, hi))
	c.expectValues(dst, within, want...)
}

func checkPermute(c *trial, shape []int, to ...int) {
	moved := make([]int, len(shape))
	for axis, position := range to {
		moved[position] = shape[axis]
	}
	dst, add, x := c.array(moved...), c.array(moved...), c.array(shape...)
	index := make([]int, len(shape))
	source := func(i []int) float64 {
		for axis, position := range to {
			index[axis] = i[position]
		}
		return x.at(index...)
	}
	c.must(tensor.Permute(dst.Tensor, x.Tensor, to...))
	c.expect(dst, exact, source)
	c.must(tensor.PermuteAdd(dst.Tensor, x.Tensor, add.Tensor, to...))
	c.expect(dst, rounded, func(i []int) float64 { return source(i) + add.at(i...) })
}

func checkSubscripts(c *trial) {
	shape := c.shape(0)
	subscript := slices.Repeat([]int{tensor.All}, len(shape))
	given := subscript[:c.IntN(len(shape)+1)]
	var keptAxes, kept []int
	for axis, length := range shape {
		if axis < len(given) && length > 0 && c.oneIn(2) {
			subscript[axis] = c.IntN(length)
		} else {
			keptAxes, kept = append(keptAxes, axis), append(kept, length)
		}
	}
	widen := func(i []int) []int {
		index := slices.Clone(subscript)
		for k, axis := range keptAxes {
			index[axis] = i[k]
		}
		return index
	}
	whole, part, add := c.array(shape...), c.array(kept...), c.array(kept...)
	c.must(tensor.Read(part.Tensor, whole.Tensor, given...))
	c.expect(part, exact, func(i []int) float64 { return whole.at(widen(i)...) })
	c.must(tensor.ReadAdd(part.Tensor, whole.Tensor, add.Tensor, given...))
	c.expect(part, rounded, func(i []int) float64 { return whole.at(widen(i)...) + add.at(i...) })

	written := map[int]float64{}
	for _, i := range indices(kept) {
		written[whole.place(widen(i))] = add.at(i...)
	}
	c.must(tensor.Write(whole.Tensor, add.Tensor, given...))
	c.expect(whole, exact, func(i []int) float64 { v, ok := written[whole.place(i)]; return when(ok, v, whole.at(i...)) })

	base := c.array(shape...)
	dst := []array{whole, base}[c.IntN(2)]
	c.must(tensor.WriteAdd(dst.Tensor, add.Tensor, base.Tensor, given...))
	c.expect(dst, rounded, func(i []int) float64 { return base.at(i...) + written[whole.place(i)] })
}

func checkReverse(c *trial) {
	shape := c.shape(1)
	dst, x, add := c.array(shape...), c.array(shape...), c.array(shape...)
	reversed := func(i []int) float64 { return x.at(append([]int{shape[0] - 1 - i[0]}, i[1:]...)...) }
	c.must(tensor.ReverseAdd(dst.Tensor, x.Tensor, add.Tensor))
	c.expect(dst, rounded, func(i []int) float64 { return reversed(i) + add.at(i...) })
	if c.oneIn(2) {
		dst = x
	}
	c.must(tensor.Reverse(dst.Tensor, x.Tensor))
	c.expect(dst, exact, reversed)
}

func checkParts(c *trial) {
	shape := c.shape(1)
	axis := c.IntN(len(shape))
	cuts := []int{0, shape[axis]}
	for range c.IntN(4) {
		cuts = append(cuts, c.IntN(shape[axis]+1))
	}
	slices.Sort(cuts)
	makeParts := func() (arrays []array, tensors []tensor.Tensor) {
		for p := range cuts[1:] {
			part := c.array(slices.Replace(slices.Clone(shape), axis, axis+1, cuts[p+1]-cuts[p])...)
			arrays, tensors = append(arrays, part), append(tensors, part.Tensor)
		}
		return arrays, tensors
	}
	shifted := func(i []int, by int) []int { return slices.Replace(slices.Clone(i), axis, axis+1, i[axis]+by) }
	parts, partTensors := makeParts()
	adds, addTensors := makeParts()

	whole := c.array(shape...)
	c.must(tensor.Split(partTensors, whole.Tensor, axis))
	for p, part := range parts {
		c.expect(part, exact, func(i []int) float64 { return whole.at(shifted(i, cuts[p])...) })
	}
	c.must(tensor.SplitAdd(partTensors, whole.Tensor, addTensors, axis))
	for p, part := range parts {
		c.expect(part, rounded, func(i []int) float64 { return whole.at(shifted(i, cuts[p])...) + adds[p].at(i...) })
	}
	c.must(tensor.Concat(whole.Tensor, addTensors, axis))
	c.expect(whole, exact, func(i []int) float64 {
		p := slices.IndexFunc(cuts, func(cut int) bool { return cut > i[axis] }) - 1
		return adds[p].at(shifted(i, -cuts[p])...)
	})
}

func checkImages(c *trial) {
	p := tensor.Patch{Padding: c.IntN(3), Stride: 1 + c.IntN(3)}
	shape := []int{c.IntN(4), 1 + c.IntN(3), 1 + c.IntN(9), 1 + c.IntN(20)}
	p.Height, p.Width = 1+c.IntN(min(4, shape[2]+2*p.Padding)), 1+c.IntN(min(4, shape[3]+2*p.Padding))
	axes := []int{shape[1], p.Height, p.Width, shape[0], (shape[2]+2*p.Padding-p.Height)/p.Stride + 1, (shape[3]+2*p.Padding-p.Width)/p.Stride + 1}
	images, dst := c.array(shape...), c.array(size(axes[:3]), size(axes[3:]))
	columns, width := c.array(dst.Shape()...), size(axes[3:])

	want, sums := make([]float64, dst.Len()), map[int]float64{}
	for flat, i := range indices(axes) {
		y, x := i[4]*p.Stride+i[1]-p.Padding, i[5]*p.Stride+i[2]-p.Padding
		if y >= 0 && y < shape[2] && x >= 0 && x < shape[3] {
			want[flat] = images.at(i[3], i[0], y, x)
			sums[images.place([]int{i[3], i[0], y, x})] += columns.at(flat/width, flat%width)
		}
	}
	c.must(tensor.ImageToColumns(dst.Tensor, images.Tensor, p))
	c.expectValues(dst, exact, want...)
	c.must(tensor.ColumnsToImage(images.Tensor, columns.Tensor, p))
	c.expect(images, tolerance{units: 4, floor: 20}, func(i []int) float64 { return sums[images.place(i)] })
}
