package cpu

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A scalarOperand is one number, repeated to fill any vector.
type scalarOperand[T tensor.Element] [maxLanes]T

func (s *scalarOperand[T]) set(v T) {
	for i := range s {
		s[i] = v
	}
}

// A stepKernel is an element-wise kernel of [kernel.Tensor], or its like.
type stepKernel[T tensor.Element] func(dst, x, y, soon *T, vectors, yStep int)

// tensorKernels are the inner loops for one element type.
type tensorKernels[T tensor.Element] struct {
	lanes int
	steps [tensor.NumOps]stepKernel[T]

	stream          func(dst, x, soon *T, vectors int) // may be nil
	evens, backward func(dst, x *T, vectors int)

	sum, largest, smallest foldKernels[T]
	dot                    func(dst, x, y *T, quads, rest int)
	scaleRows              func(dst, x *T, pitch, vectors int, scales *T)
	deal                   func(dst, x, soon *T, pieces, pitch int)

	tileRows, tileColumns int
	multiplyTile          func(dst, band, panel *T, pitch, quads, rest int)
}

// foldKernels do one kind of reduction: along a row, and down four rows.
type foldKernels[T tensor.Element] struct {
	along func(dst, x *T, quads, rest int)
	down  func(dst, x *T, pitch, vectors int)
}

func floatKernels[F kernel.Float](isa kernel.ISA) *tensorKernels[F] {
	v := kernel.NewTensor[F](isa)
	k := &tensorKernels[F]{
		lanes: v.Lanes, stream: v.Stream, evens: v.Evens, backward: v.Backward,
		sum:      foldKernels[F]{v.Sum, v.SumRows},
		largest:  foldKernels[F]{v.Largest, v.LargestRows},
		smallest: foldKernels[F]{v.Smallest, v.SmallestRows},
		dot:      v.Dot, scaleRows: v.ScaleRows, deal: v.Deal, multiplyTile: v.MultiplyTile,
	}
	k.tileRows, k.tileColumns = kernel.TileShape[F](isa)
	k.steps = [tensor.NumOps]stepKernel[F]{
		tensor.OpNeg: v.Neg, tensor.OpAbs: v.Abs, tensor.OpSquare: v.Square, tensor.OpReLU: v.ReLU,
		tensor.OpHeaviside: v.Heaviside, tensor.OpSqrt: v.Sqrt, tensor.OpExp: v.Exp, tensor.OpLog: v.Log,
		tensor.OpSin:  anyAngle(v.Sin, math.Sin, v),
		tensor.OpCos:  anyAngle(v.Cos, math.Cos, v),
		tensor.OpTan:  anyAngle(v.Tan, tangent, v),
		tensor.OpSinh: v.Sinh, tensor.OpCosh: v.Cosh, tensor.OpTanh: v.Tanh, tensor.OpSigmoid: v.Sigmoid,
		tensor.OpDB: v.DB, tensor.OpPowerDB: v.PowerDB,
		tensor.OpAdd: v.Add, tensor.OpSub: v.Sub, tensor.OpMul: v.Mul, tensor.OpDiv: v.Div,
		tensor.OpRSub: v.RSub, tensor.OpRDiv: v.RDiv, tensor.OpMax: v.Max, tensor.OpMin: v.Min,
		tensor.OpHypot: v.Hypot, tensor.OpBelow: v.Below, tensor.OpAbove: v.Above,
		tensor.OpWhere: v.Where, tensor.OpUnless: v.Unless, tensor.OpSet: v.Set,
	}
	return k
}

// tangent is more precise than math.Tan, which is 6 units off near 1e-7.
func tangent(x float64) float64 {
	sin, cos := math.Sincos(x)
	return sin / cos
}

// anyAngle extends a trigonometric kernel, which may be nil, to all arguments.
// Where some are too large for it, package math does the work.
func anyAngle[F kernel.Float](fast stepKernel[F], exact func(float64) float64, v *kernel.Tensor[F]) stepKernel[F] {
	return func(dst, x, y, soon *F, vectors, yStep int) {
		out, in := unsafe.Slice(dst, vectors*v.Lanes), unsafe.Slice(x, vectors*v.Lanes)
		if fast != nil && anglesFit(out[:v.Lanes], in, v) {
			fast(dst, x, y, soon, vectors, yStep)
			return
		}
		for i, angle := range in {
			out[i] = F(exact(float64(angle)))
		}
	}
}

// anglesFit borrows one vector of memory, which may be the start of angles.
func anglesFit[F kernel.Float](borrowed, angles []F, v *kernel.Tensor[F]) bool {
	var saved [maxLanes]F
	copy(saved[:], borrowed)
	vectors := len(angles) / v.Lanes
	v.Widest(&borrowed[0], &angles[0], vectors/4, vectors%4)
	fit := true
	for _, peak := range borrowed {
		fit = fit && peak <= kernel.MaxAngle
	}
	copy(borrowed, saved[:])
	return fit
}

// vectorsIn returns how many whole vectors n elements make.
func (k *tensorKernels[T]) vectorsIn(n int) int { return n >> bits.TrailingZeros(uint(k.lanes)) }

// A tail holds the elements that are left after the last whole vector.
type tail[T tensor.Element] struct{ x, y [maxLanes]T }

// run sets dst to op of x and y, where y may be a scalarOperand. A partial vector
// goes through the same code, so no result depends on its position.
func (k *tensorKernels[T]) run(op tensor.Op, dst, x, y []T, soon *T, tail *tail[T]) {
	yStep := 0
	if len(y) >= len(dst) {
		yStep = k.lanes * sizeOf[T]()
	}
	whole := len(dst) &^ (k.lanes - 1)
	if x = x[:len(dst)]; whole > 0 {
		k.steps[op](&dst[0], &x[0], &y[0], soon, k.vectorsIn(whole), yStep)
	}
	if whole == len(dst) {
		return
	}
	if yStep > 0 {
		y = y[whole:len(dst)]
	}
	clear(tail.x[copy(tail.x[:], x[whole:]):])
	copy(tail.y[:], y)
	k.steps[op](&tail.x[0], &tail.x[0], &tail.y[0], soon, 1, yStep)
	copy(dst[whole:], tail.x[:])
}
