package cpu

import (
	"math/cmplx"
	"unsafe"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
)

// bluestein transforms any length through two longer transforms.
//
// Since j*k = ((j+k)² - j² - k²)/2, the transform is a chirp times the correlation
// of the chirped input with the opposite chirp. A correlation is what two forward
// transforms give, so nothing needs reversing or conjugating on the way.
type bluestein[F kernel.Float] struct {
	tools         *toolkit[F]
	inner         algorithm
	chirp, filter []F
}

func newBluestein[F kernel.Float](tools *toolkit[F], n int, shape recipe[F]) *bluestein[F] {
	inner, size, w := shape.build(), shape.length(), newRoots(2*n)
	b := &bluestein[F]{tools: tools, inner: inner, chirp: aligned[F](2 * n), filter: aligned[F](2 * size)}
	scale := 1 / float64(size)
	// (t+n)² = t² + n² modulo 2n, so the filter's second half is its first, or minus that.
	sign := complex(float64(1-2*(n%2)), 0)
	for t, square := 0, 0; t < n; t++ {
		z := w.at(square)
		put(b.chirp, t, cmplx.Conj(z))
		z = complex(real(z)*scale, imag(z)*scale)
		put(b.filter, min(t, 1)*(size-t), z)
		if t < n-1 {
			put(b.filter, size-n-t, sign*z)
		}
		square = (square + 2*t + 1) % (2 * n)
	}
	inner.newRunner(1)(pointer(b.filter), pointer(b.filter))
	return b
}

func (b *bluestein[F]) newRunner(threads int) runner {
	transform, x, n := b.inner.newRunner(threads), aligned[F](len(b.filter)), len(b.chirp)/2
	return func(dst, src unsafe.Pointer) {
		b.tools.multiplyComplex(x[:2*n], numbers[F](src, n), b.chirp)
		clear(x[2*n:])
		transform(pointer(x), pointer(x))
		b.tools.multiplyComplex(x, x, b.filter)
		transform(pointer(x), pointer(x))
		b.tools.multiplyComplex(numbers[F](dst, n), x, b.chirp)
	}
}
