package tensortest

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spectrum/spectrum/signal/tensor"
)

// A trial is one run of a property, in one type.
type trial struct {
	*testing.T
	*rand.Rand
	engine  tensor.Engine
	typ     tensor.Type
	dense   bool // make only dense arrays
	parents []tensor.Tensor
}

// An array is a view into a larger tensor, with the test's own account of where
// its elements lie and what they hold. So no check relies on the code under test.
type array struct {
	tensor.Tensor
	parent  tensor.Tensor
	memory  []float64 // of the parent, when it was made
	offset  int
	strides []int
}

func (a array) place(index []int) int {
	place := a.offset
	for axis, i := range index {
		place += i * a.strides[axis]
	}
	return place
}

// at returns the value that an element started with. Extra leading indices are
// ignored, as are those of axes of length 1, which is how arrays broadcast.
func (a array) at(index ...int) float64 { return a.memory[a.place(index[len(index)-len(a.strides):])] }

// indices yields each index of a shape in row-major order, in one reused slice.
func indices(shape []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		index := make([]int, len(shape))
		for flat := 0; flat < size(shape) && yield(flat, index); flat++ {
			for axis, length := range slices.Backward(shape) {
				if index[axis]++; index[axis] < length {
					break
				}
				index[axis] = 0
			}
		}
	}
}

func size(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

func (c *trial) close() {
	for _, parent := range c.parents {
		c.must(parent.Close())
	}
}

func (c *trial) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *trial) oneIn(n int) bool { return c.IntN(n) == 0 }

// shape draws a shape of a few thousand elements at most, with the given number of axes or more.
func (c *trial) shape(minRank int) []int { return c.lengths(minRank + c.IntN(5-minRank)) }

func (c *trial) lengths(rank int) []int {
	choices := []int{0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 15, 16, 17, 33, 64, 65, 130, 1025}
	for {
		shape, room := make([]int, rank), 1
		for axis := range shape {
			shape[axis] = choices[c.IntN(len(choices))]
			room *= shape[axis] + 1
		}
		if room < 8000 {
			return shape
		}
	}
}

// number draws a value that every type holds exactly. Ties and zeros are common.
func (c *trial) number() float64 {
	if c.typ == tensor.Int32 || c.oneIn(4) {
		return float64(c.IntN(19) - 9)
	}
	return float64(float32(c.NormFloat64() * 3))
}

// extreme draws like number, but is often a value at the type's edge.
func (c *trial) extreme() float64 {
	edges := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0x1p100, -0x1p100}
	if c.typ == tensor.Int32 {
		edges = []float64{math.MaxInt32, math.MinInt32, -1, 1 << 20}
	}
	if c.oneIn(5) {
		return edges[c.IntN(len(edges))]
	}
	return c.number()
}

func (c *trial) array(shape ...int) array { return c.arrayOf(c.typ, c.number, shape) }

// literal returns a dense array of the given values.
func (c *trial) literal(typ tensor.Type, values []float64, shape ...int) array {
	next := -1
	defer func(was bool) { c.dense = was }(c.dense)
	c.dense = true
	return c.arrayOf(typ, func() float64 { next++; return values[next] }, shape)
}

// arrayOf returns an array that may be padded, flipped, transposed and spaced out in its parent.
func (c *trial) arrayOf(typ tensor.Type, draw func() float64, shape []int) array {
	rank, twisted := len(shape), !c.dense && !c.oneIn(3)
	order, lead, outer := make([]int, rank), make([]int, rank), make([]int, rank+1)
	for axis := range order {
		order[axis] = axis
	}
	if twisted && c.oneIn(2) {
		order = c.Perm(rank)
	}
	outer[rank] = 1
	if twisted && c.oneIn(4) {
		outer[rank] = 2
	}
	for axis, length := range shape {
		if outer[order[axis]] = length; twisted && c.oneIn(2) {
			lead[axis] = c.IntN(2)
			outer[order[axis]] += lead[axis] + c.IntN(2)
		}
	}
	margin := 0
	if !c.dense {
		margin = []int{0, 1, 4}[c.IntN(3)]
	}
	a := array{memory: make([]float64, size(outer)+2*margin), offset: margin, strides: make([]int, rank)}
	for i := range a.memory {
		a.memory[i] = draw()
	}
	a.parent = c.upload(typ, a.memory)
	a.Tensor = a.parent.Slice(0, margin, margin+size(outer)).Reshape(outer...).Index(rank, 0).Transpose(order...)
	for axis, length := range shape {
		stride := size(outer[order[axis]+1:])
		a.Tensor, a.offset = a.Slice(axis, lead[axis], lead[axis]+length), a.offset+lead[axis]*stride
		if twisted && c.oneIn(4) {
			a.Tensor, a.offset, stride = a.Flip(axis), a.offset+(length-1)*stride, -stride
		}
		if length > 1 {
			a.strides[axis] = stride
		}
	}
	c.must(a.Err())
	return a
}

func converted[To, From tensor.Element](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

func (c *trial) upload(typ tensor.Type, values []float64) (t tensor.Tensor) {
	var err error
	switch typ {
	case tensor.Float32:
		t, err = tensor.Wrap(c.engine, converted[float32](values))
	case tensor.Int32:
		t, err = tensor.From(c.engine, converted[int32](values))
	case tensor.Float64:
		t, err = tensor.From(c.engine, values)
	}
	c.must(err)
	c.parents = append(c.parents, t)
	return t
}

func downloadAs[T tensor.Element](c *trial, t tensor.Tensor) []float64 {
	values := make([]T, t.Len())
	c.must(tensor.Download(values, t))
	return converted[float64](values)
}

func (c *trial) download(t tensor.Tensor) []float64 {
	switch t.Type() {
	case tensor.Float32:
		return downloadAs[float32](c, t)
	case tensor.Int32:
		return downloadAs[int32](c, t)
	}
	return downloadAs[float64](c, t)
}

// A tolerance is the error allowed in a result: so many of the type's rounding
// units, of the result's size plus floor. The zero tolerance is for exact results.
type tolerance struct{ units, floor float64 }

var (
	exact   = tolerance{}
	rounded = tolerance{units: 1}
)

func (t tolerance) accepts(typ tensor.Type, got, want float64) bool {
	unit, tiny := 0x1p-23, 0x1p-126 // GPUs may flush what is smaller to 0
	switch typ {
	case tensor.Float32:
		want = float64(float32(want))
	case tensor.Float64:
		unit, tiny = 0x1p-52, 0x1p-1022
	}
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return true
	}
	return t != exact && !math.IsInf(want, 0) && math.Abs(got-want) <= t.units*unit*(math.Abs(want)+t.floor)+tiny
}

// expect checks each element of dst, and that the rest of its parent is untouched.
func (c *trial) expect(dst array, within tolerance, want func(index []int) float64) {
	c.Helper()
	got := c.download(dst.parent)
	for _, index := range indices(dst.Shape()) {
		place := dst.place(index)
		if w := want(index); !within.accepts(dst.Type(), got[place], w) {
			c.Fatalf("%v with strides %v: element %v is %v, want %v", dst.Tensor, dst.strides, index, got[place], w)
		}
		got[place] = dst.memory[place]
	}
	if !slices.EqualFunc(got, dst.memory, func(a, b float64) bool { return exact.accepts(dst.Type(), a, b) }) {
		c.Fatalf("%v with strides %v: memory outside the view has changed", dst.Tensor, dst.strides)
	}
}

// expectValues checks the elements of dst in row-major order.
func (c *trial) expectValues(dst array, within tolerance, want ...float64) {
	c.Helper()
	if len(want) != dst.Len() {
		c.Fatalf("%v cannot hold %d values", dst.Tensor, len(want))
	}
	next := -1
	c.expect(dst, within, func([]int) float64 { next++; return want[next] })
}
