package tensortest

import (
	"math"

	"github.com/spectrum/spectrum/signal/tensor"
)

// pitfalls are worked examples of the mistakes that these operations invite.
// Destinations start out holding 7, which shows what is left unwritten.
func pitfalls() []property {
	return []property{
		{"extremes of columns do not start from zero", func(c *trial) {
			dst := c.sevens(2)
			c.must(tensor.Max(dst.Tensor, c.of([]float64{-3, -1, -2, -4}, 2, 2).Tensor, 0))
			c.expectValues(dst, exact, -2, -1)
			c.must(tensor.Min(dst.Tensor, c.of([]float64{3, 1, 2, 4}, 2, 2).Tensor, 0))
			c.expectValues(dst, exact, 2, 1)
		}},
		{"Scatter clears all of its result", func(c *trial) {
			dst, index := c.sevens(2, 3), c.literal(tensor.Int32, []float64{2, -1}, 2)
			c.must(tensor.Scatter(dst.Tensor, c.of([]float64{5, 6}, 2).Tensor, index.Tensor, 1, -1))
			c.expectValues(dst, exact, 0, 0, 5, 0, 0, 0)
		}},
		{"Scatter and Gather take a vector", func(c *trial) {
			vector, one, index := c.sevens(3), c.sevens(), c.literal(tensor.Int32, []float64{1})
			c.must(tensor.Scatter(vector.Tensor, c.of([]float64{5}).Tensor, index.Tensor, 0, -1))
			c.must(tensor.Gather(one.Tensor, vector.Tensor, index.Tensor, 0, -1))
			c.expectValues(vector, exact, 0, 5, 0)
			c.expectValues(one, exact, 5)
		}},
		{"Gemm keeps the beta term", func(c *trial) {
			dst, a := c.sevens(2, 2), c.of([]float64{1, 2, 3, 4}, 2, 2)
			c.must(tensor.Gemm(dst.Tensor, 2, a.Tensor, a.Transpose(), 3))
			c.expectValues(dst, exact, 31, 43, 43, 71)
		}},
		{"Gemm does not read its result when beta is zero", func(c *trial) {
			dst, a := c.of([]float64{when(c.typ == tensor.Int32, 7, math.NaN())}, 1, 1), c.of([]float64{3}, 1, 1)
			c.must(tensor.MatMul(dst.Tensor, a.Tensor, a.Tensor))
			c.expectValues(dst, exact, 9)
		}},
		{"MatMul may overwrite a factor", func(c *trial) {
			a := c.of([]float64{1, 2, 3, 4}, 2, 2)
			c.must(tensor.MatMul(a.Tensor, a.Tensor, a.Tensor))
			c.expectValues(a, exact, 7, 10, 15, 22)
		}},
		{"the diagonal of a rectangle steps by its width", func(c *trial) {
			dst, values := c.sevens(2), []float64{1, 2, 3, 4, 5, 6}
			c.must(tensor.ExtractDiagonal(dst.Tensor, c.of(values, 2, 3).Tensor))
			c.expectValues(dst, exact, 1, 5)
			c.must(tensor.ExtractDiagonal(dst.Tensor, c.of(values, 3, 2).Tensor))
			c.expectValues(dst, exact, 1, 4)
		}},
		{"Band writes its zeros and takes a negative bound literally", func(c *trial) {
			dst := c.sevens(2, 3)
			c.must(tensor.Band(dst.Tensor, c.of([]float64{1, 2, 3, 4, 5, 6}, 2, 3).Tensor, -1, tensor.Unbounded))
			c.expectValues(dst, exact, 0, 2, 3, 0, 0, 6)
		}},
		{"Arange steps by the span and leaves out the end", func(c *trial) {
			dst := c.sevens(4)
			c.must(tensor.Arange(dst.Tensor, 10, 18))
			c.expectValues(dst, exact, 10, 12, 14, 16)
		}},
		{"Reverse turns only the first axis and leaves its input", func(c *trial) {
			dst, x := c.sevens(2, 2), c.of([]float64{1, 2, 3, 4}, 2, 2)
			c.must(tensor.Reverse(dst.Tensor, x.Tensor))
			c.expectValues(dst, exact, 3, 4, 1, 2)
			c.expectValues(x, exact, 1, 2, 3, 4)
		}},
		{"ReverseAdd reads its addend forward and leaves its input", func(c *trial) {
			dst, x := c.sevens(3), c.of([]float64{1, 2, 3}, 3)
			c.must(tensor.ReverseAdd(dst.Tensor, x.Tensor, c.of([]float64{10, 20, 30}, 3).Tensor))
			c.expectValues(dst, exact, 13, 22, 31)
			c.expectValues(x, exact, 1, 2, 3)
		}},
		{"parts may lie in their whole", func(c *trial) {
			x := c.of([]float64{1, 2, 3}, 3)
			turned := []tensor.Tensor{x.Slice(0, 1, 3), x.Slice(0, 0, 1)}
			c.must(tensor.Concat(x.Tensor, turned, 0))
			c.expectValues(x, exact, 2, 3, 1)
			c.must(tensor.SplitAdd(turned, x.Tensor, []tensor.Tensor{x.Slice(0, 0, 2), x.Slice(0, 2, 3)}, 0))
			c.expectValues(x, exact, 2, 4, 6)
		}},
	}
}

func (c *trial) of(values []float64, shape ...int) array { return c.literal(c.typ, values, shape...) }

func (c *trial) sevens(shape ...int) array {
	return c.arrayOf(c.typ, func() float64 { return 7 }, shape)
}
