package conformance

import (
	"math"
	"math/bits"
	"math/cmplx"
)

// forward returns the unscaled forward transform of x, by methods that share
// nothing with any backend.
func forward(x []complex128) []complex128 {
	switch n := len(x); {
	case n <= 64:
		return directSum(x)
	case n&(n-1) == 0:
		return radix2(x)
	}
	return chirpZ(x)
}

// turn returns exp(-2πi·k/n), with k reduced first so that the angle stays exact.
func turn(k, n int) complex128 {
	k %= n
	if 2*k > n {
		k -= n
	}
	return cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n))
}

func directSum(x []complex128) []complex128 {
	out := make([]complex128, len(x))
	for k := range out {
		for j, v := range x {
			out[k] += v * turn(j*k, len(x))
		}
	}
	return out
}

// radix2 transforms a length that is a power of two.
func radix2(x []complex128) []complex128 {
	n := len(x)
	out, roots := make([]complex128, n), make([]complex128, n/2)
	for i, v := range x {
		out[bits.Reverse(uint(i))>>(bits.LeadingZeros(uint(n))+1)] = v
	}
	for k := range roots {
		roots[k] = turn(k, n)
	}
	for span := 1; span < n; span *= 2 {
		stride := n / (2 * span)
		for start := 0; start < n; start += 2 * span {
			for k := range span {
				even, odd := out[start+k], out[start+k+span]*roots[k*stride]
				out[start+k], out[start+k+span] = even+odd, even-odd
			}
		}
	}
	return out
}

// chirpZ transforms any length, as a convolution with a chirp.
func chirpZ(x []complex128) []complex128 {
	n := len(x)
	m := 1 << bits.Len(uint(2*n))
	chirp, a, b := make([]complex128, n), make([]complex128, m), make([]complex128, m)
	for k := range chirp {
		chirp[k] = turn(k*k, 2*n)
		a[k] = x[k] * chirp[k]
		b[k], b[(m-k)%m] = cmplx.Conj(chirp[k]), cmplx.Conj(chirp[k])
	}
	a, b = radix2(a), radix2(b)
	for k := range a {
		a[k] *= b[k]
	}
	a = radix2(a) // A second forward transform is the inverse, reversed and times m.
	for k := range chirp {
		chirp[k] *= a[(m-k)%m] / complex(float64(m), 0)
	}
	return chirp
}
