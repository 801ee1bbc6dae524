package cpu

import (
	"math"

	"github.com/spectrum/spectrum/signal/tensor"
)

const vectorQuantum = 16

// A scalarOperand is one number, repeated to fill the widest vector.
type scalarOperand[T tensor.Element] [vectorQuantum]T

func (s *scalarOperand[T]) set(v T) {
	for i := range s {
		s[i] = v
	}
}

type tensorKernels[T tensor.Element] struct{ tileRows, tileColumns int }

func plainKernels[T tensor.Element]() tensorKernels[T] { return tensorKernels[T]{4, 16} }

func (k *tensorKernels[T]) withScalar(op tensor.Op, dst, x []T, y *scalarOperand[T]) {
	for i := range dst {
		dst[i] = evaluateStep(op, x[i], y[0])
	}
}

func (k *tensorKernels[T]) withVector(op tensor.Op, dst, x, y []T) {
	for i := range dst {
		dst[i] = evaluateStep(op, x[i], y[i])
	}
}

func (k *tensorKernels[T]) multiplyTile(dst []T, stride int, band, panel []T, depth int) {
	for row := range k.tileRows {
		out := dst[row*stride:][:k.tileColumns]
		for d, a := range band[row*productDepth:][:depth] {
			for i, b := range panel[d*len(out):][:len(out)] {
				out[i] += a * b
			}
		}
	}
}

func choose[T tensor.Element](when bool, a, b T) T {
	if when {
		return a
	}
	return b
}

func evaluateStep[T tensor.Element](op tensor.Op, x, y T) T {
	whole := tensor.TypeOf[T]() == tensor.Int32
	switch op {
	case tensor.OpNeg:
		return -x
	case tensor.OpAbs:
		return max(x, -x)
	case tensor.OpSquare:
		return x * x
	case tensor.OpReLU:
		return choose(x > 0, x, 0)
	case tensor.OpHeaviside:
		return choose[T](x > 0, 1, 0)
	case tensor.OpAdd:
		return x + y
	case tensor.OpSub:
		return x - y
	case tensor.OpRSub:
		return y - x
	case tensor.OpMul:
		return x * y
	case tensor.OpRDiv:
		x, y = y, x
		fallthrough
	case tensor.OpDiv:
		if whole && y == 0 {
			return 0
		}
		return x / y
	case tensor.OpMax:
		return choose(x >= y, x, y)
	case tensor.OpMin:
		return choose(x <= y, x, y)
	case tensor.OpBelow:
		return choose[T](x >= y, 0, 1)
	case tensor.OpAbove:
		return choose[T](x <= y, 0, 1)
	case tensor.OpWhere:
		return choose(y != 0, x, 0)
	case tensor.OpUnless:
		return choose(y == 0, x, 0)
	case tensor.OpSet:
		return y
	}
	v := float64(x)
	switch op {
	case tensor.OpSigmoid:
		v = 1 / (1 + math.Exp(-v))
	case tensor.OpDB:
		v = 20 * math.Log10(math.Abs(v))
	case tensor.OpPowerDB:
		v = 10 * math.Log10(v)
	case tensor.OpHypot:
		v = math.Hypot(v, float64(y))
	default:
		v = [...]func(float64) float64{math.Sqrt, math.Exp, math.Log, math.Sin, math.Cos, math.Tan, math.Sinh, math.Cosh, math.Tanh}[op-tensor.OpSqrt](v)
	}
	if whole {
		return T(saturate(float64(float32(v))))
	}
	return T(v)
}
