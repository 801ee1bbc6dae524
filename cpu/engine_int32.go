package cpu

import (
	"math"
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// wholeKernels returns the int32 kernels. They start as those of float32, since
// the ones that only move elements serve both.
func wholeKernels(isa kernel.ISA) *tensorKernels[int32] {
	k, v := floatKernels[float32](isa), kernel.NewWhole[float32](isa)
	k.sum = foldKernels[float32]{v.Sum, v.SumRows}
	k.largest = foldKernels[float32]{v.Largest, v.LargestRows}
	k.smallest = foldKernels[float32]{v.Smallest, v.SmallestRows}
	k.dot, k.scaleRows, k.multiplyTile = v.Dot, v.ScaleRows, v.MultiplyTile
	for op, own := range [tensor.NumOps]stepKernel[float32]{
		tensor.OpNeg: v.Neg, tensor.OpAbs: v.Abs, tensor.OpSquare: v.Square, tensor.OpReLU: v.ReLU,
		tensor.OpHeaviside: v.Heaviside, tensor.OpAdd: v.Add, tensor.OpSub: v.Sub, tensor.OpMul: v.Mul,
		tensor.OpRSub: v.RSub, tensor.OpMax: v.Max, tensor.OpMin: v.Min, tensor.OpBelow: v.Below,
		tensor.OpAbove: v.Above, tensor.OpWhere: v.Where, tensor.OpUnless: v.Unless, tensor.OpSet: k.steps[tensor.OpSet],
		tensor.OpDiv:   oneByOne(tensor.OpDiv, k.lanes),
		tensor.OpRDiv:  oneByOne(tensor.OpRDiv, k.lanes),
		tensor.OpHypot: oneByOne(tensor.OpHypot, k.lanes),
	} {
		if own == nil {
			own = throughFloats(k.steps[op], v)
		}
		k.steps[op] = own
	}
	// The two types differ only in what their kernels' pointers point to.
	return (*tensorKernels[int32])(unsafe.Pointer(k))
}

func wholesAt(p *float32, n int) []int32 { return raw.As[int32](unsafe.Slice(p, n)) }

// oneByOne returns the kernel of an int32 op that has no vector instruction.
func oneByOne(op tensor.Op, lanes int) stepKernel[float32] {
	return func(dst, x, y, _ *float32, vectors, yStep int) {
		n, mask := vectors*lanes, -1
		if yStep == 0 {
			mask = 0
		}
		out, ys := wholesAt(dst, n), wholesAt(y, (n-1)&mask+1)
		for i, a := range wholesAt(x, n) {
			switch b := ys[i&mask]; {
			case op == tensor.OpDiv && b != 0:
				out[i] = a / b
			case op == tensor.OpRDiv && a != 0:
				out[i] = b / a
			case op == tensor.OpHypot:
				out[i] = saturate(float64(float32(math.Hypot(float64(a), float64(b)))))
			default:
				out[i] = 0
			}
		}
	}
}

// throughFloats returns the kernel that takes int32 values through a float32 function of one operand.
func throughFloats(step stepKernel[float32], v *kernel.Whole[float32]) stepKernel[float32] {
	return func(dst, x, _, soon *float32, vectors, _ int) {
		v.ToFloat(dst, x, dst, dst, vectors, 0)
		step(dst, dst, dst, soon, vectors, 0)
		v.FromFloat(dst, dst, dst, dst, vectors, 0)
	}
}
