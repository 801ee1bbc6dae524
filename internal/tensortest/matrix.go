package tensortest

import (
	"math"

	"github.com/spectrum/spectrum/signal/tensor"
)

func matrixProperties() []property {
	return []property{
		{"Gemm", func(c *trial) { n := c.lengths(3); checkGemm(c, n[0], n[1], n[2]) }},
		{"diagonals", checkDiagonals},
		{"Band", checkBand},
	}
}

func checkGemm(c *trial, m, n, k int) {
	alpha, beta := c.number(), when(c.oneIn(3), 0, c.number())
	a, b := c.array(m, k), c.array(k, n)
	checkProduct(c, c.array(m, n), alpha, a, b, beta)
}

func checkProduct(c *trial, dst array, alpha float64, a, b array, beta float64) {
	c.must(tensor.Gemm(dst.Tensor, alpha, a.Tensor, b.Tensor, beta))
	depth := a.Shape()[1]
	within := tolerance{units: 4, floor: 10*math.Abs(beta) + 10*math.Abs(alpha)*float64(depth+8)}
	if c.typ == tensor.Int32 {
		within = exact
	}
	c.expect(dst, within, func(i []int) float64 {
		sum, left, right := 0.0, a.offset+i[0]*a.strides[0], b.offset+i[1]*b.strides[1]
		for k := range depth {
			sum += a.memory[left+k*a.strides[1]] * b.memory[right+k*b.strides[0]]
		}
		return alpha*sum + beta*dst.at(i...)
	})
}

// transposed returns the view of a matrix with its axes exchanged.
func (a array) transposed() array {
	a.Tensor, a.strides = a.Transpose(), []int{a.strides[1], a.strides[0]}
	return a
}

// checkDenseProducts multiplies dense m×k and k×n matrices in each of the four ways that they can be transposed.
func (c *trial) checkDenseProducts(m, n, k int) {
	c.dense = true
	for _, a := range []array{c.array(m, k), c.array(k, m).transposed()} {
		for _, b := range []array{c.array(k, n), c.array(n, k).transposed()} {
			checkProduct(c, c.array(m, n), 2, a, b, -1)
			if min(m, n) == 1 {
				checkProduct(c, c.array(m, n), 1, a, b, 0)
			}
		}
	}
}

func checkDiagonals(c *trial) {
	shape := c.lengths(2)
	m, values, scalar := c.array(shape...), c.array(min(shape[0], shape[1])), c.number()
	dst := c.array(values.Len())
	c.must(tensor.ExtractDiagonal(dst.Tensor, m.Tensor))
	c.expect(dst, exact, func(i []int) float64 { return m.at(i[0], i[0]) })
	c.must(tensor.FillDiagonal(m.Tensor, scalar))
	c.expect(m, exact, func(i []int) float64 { return when(i[0] == i[1], scalar, m.at(i...)) })
	c.must(tensor.SetDiagonal(m.Tensor, values.Tensor))
	c.expect(m, exact, func(i []int) float64 {
		if i[0] == i[1] {
			return values.at(i[0])
		}
		return m.at(i...)
	})
}

func checkBand(c *trial) {
	shape := c.lengths(2)
	bound := func() int {
		return []int{tensor.Unbounded, -tensor.Unbounded, 0, c.IntN(9) - 4, c.IntN(9) - 4, c.IntN(200) - 100}[c.IntN(6)]
	}
	dst, m, below, above := c.array(shape...), c.arrayOf(c.typ, c.extreme, shape), bound(), bound()
	c.must(tensor.Band(dst.Tensor, m.Tensor, below, above))
	c.expect(dst, exact, func(i []int) float64 { return when(-below <= i[1]-i[0] && i[1]-i[0] <= above, m.at(i...), 0) })
}
