package cpu

import (
	"math"
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A wholeLoop sets dst[i] from x[i] and y[i&mask]. The mask is 0 for a scalar.
type wholeLoop func(dst, x, y []int32, mask int)

// each is a wholeLoop with its formula as an argument. The compiler inlines both.
func each(dst, x, y []int32, mask int, formula func(x, y int32) int32) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] = formula(v, y[i&mask])
	}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func wholeQuotient(x, y int32) int32 {
	if y == 0 {
		return 0
	}
	return x / y
}

// wholeLoops returns the ops that have a meaning of their own for int32.
func wholeLoops() [tensor.NumOps]wholeLoop {
	type ints = []int32
	return [tensor.NumOps]wholeLoop{
		tensor.OpNeg:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, _ int32) int32 { return -x }) },
		tensor.OpAbs:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, _ int32) int32 { return max(x, -x) }) },
		tensor.OpSquare:    func(d, x, y ints, m int) { each(d, x, y, m, func(x, _ int32) int32 { return x * x }) },
		tensor.OpReLU:      func(d, x, y ints, m int) { each(d, x, y, m, func(x, _ int32) int32 { return max(x, 0) }) },
		tensor.OpHeaviside: func(d, x, y ints, m int) { each(d, x, y, m, func(x, _ int32) int32 { return oneIf(x > 0) }) },
		tensor.OpAdd:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return x + y }) },
		tensor.OpSub:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return x - y }) },
		tensor.OpMul:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return x * y }) },
		tensor.OpDiv:       func(d, x, y ints, m int) { each(d, x, y, m, wholeQuotient) },
		tensor.OpRSub:      func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return y - x }) },
		tensor.OpRDiv:      func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return wholeQuotient(y, x) }) },
		tensor.OpMax:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return max(x, y) }) },
		tensor.OpMin:       func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return min(x, y) }) },
		tensor.OpBelow:     func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return oneIf(x < y) }) },
		tensor.OpAbove:     func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return oneIf(x > y) }) },
		tensor.OpWhere:     func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return x * oneIf(y != 0) }) },
		tensor.OpUnless:    func(d, x, y ints, m int) { each(d, x, y, m, func(x, y int32) int32 { return x * oneIf(y == 0) }) },
		tensor.OpSet:       func(d, x, y ints, m int) { each(d, x, y, m, func(_, y int32) int32 { return y }) },
		tensor.OpHypot: func(d, x, y ints, m int) {
			each(d, x, y, m, func(x, y int32) int32 { return saturate(float64(float32(math.Hypot(float64(x), float64(y))))) })
		},
	}
}

// wholeKernels returns the int32 kernels. They count in the vectors of the float32
// ones, which serve for every function that lacks a loop of its own.
func wholeKernels(floats *tensorKernels[float32]) *tensorKernels[int32] {
	k := &tensorKernels[int32]{lanes: floats.lanes, tileRows: 4, tileColumns: wholeTileColumns, multiplyTile: multiplyWholeTile}
	float := func(p *int32) *float32 { return (*float32)(unsafe.Pointer(p)) }
	k.evens = func(dst, x *int32, vectors int) { floats.evens(float(dst), float(x), vectors) }
	k.backward = func(dst, x *int32, vectors int) { floats.backward(float(dst), float(x), vectors) }
	if floats.stream != nil {
		k.stream = func(dst, x, soon *int32, vectors int) { floats.stream(float(dst), float(x), float(soon), vectors) }
	}
	for op, loop := range wholeLoops() {
		k.steps[op] = func(dst, x, y, _ *int32, vectors, yStep int) {
			n := vectors * k.lanes
			out, in := unsafe.Slice(dst, n), unsafe.Slice(x, n)
			switch {
			case loop == nil:
				throughFloats(out, in, floats.steps[op], vectors)
			case yStep == 0:
				loop(out, in, unsafe.Slice(y, 1), 0)
			default:
				loop(out, in, unsafe.Slice(y, n), -1)
			}
		}
	}
	return k
}

// throughFloats applies a float32 function of one operand in the memory of dst.
func throughFloats(dst, x []int32, step stepKernel[float32], vectors int) {
	values := raw.As[float32](dst)
	for i, v := range x {
		values[i] = float32(v)
	}
	step(&values[0], &values[0], &values[0], &values[0], vectors, 0)
	for i, v := range values {
		dst[i] = saturate(float64(v))
	}
}

const wholeTileColumns = 16

func multiplyWholeTile(dst, band, panel *int32, pitch, quads, rest int) {
	const rows = 4
	depth, stride := 4*quads+rest, pitch/4
	out, right := unsafe.Slice(dst, (rows-1)*stride+wholeTileColumns), unsafe.Slice(panel, depth*wholeTileColumns)
	left := (*[rows][kernel.BandPitch]int32)(unsafe.Pointer(band))
	for column := range wholeTileColumns {
		var s0, s1, s2, s3 int32
		for d := range min(depth, kernel.BandPitch) {
			b := right[d*wholeTileColumns+column]
			s0, s1, s2, s3 = s0+left[0][d]*b, s1+left[1][d]*b, s2+left[2][d]*b, s3+left[3][d]*b
		}
		for row, sum := range [rows]int32{s0, s1, s2, s3} {
			out[row*stride+column] += sum
		}
	}
}
