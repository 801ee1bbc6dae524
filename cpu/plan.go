// Package cpu computes Fourier transforms and power spectra on the processor.
package cpu

import (
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
)

// Complex is the element type of a transform.
type Complex interface{ complex64 | complex128 }

// A Plan transforms slices of one length. It is safe for concurrent use.
type Plan[C Complex] struct {
	n                    int
	roots, chirp, filter []complex128
}

// NewPlan returns a plan for length n.
func NewPlan[C Complex](n int) (*Plan[C], error) {
	if n < 1 {
		return nil, fmt.Errorf("FFT length %d: it must be at least 1", n)
	}
	p, m := &Plan[C]{n: n}, n
	if n&(n-1) != 0 {
		m = 1 << bits.Len(uint(2*n))
	}
	p.roots = make([]complex128, m/2)
	for k := range p.roots {
		p.roots[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/float64(m))
	}
	if m != n {
		p.chirp, p.filter = make([]complex128, n), make([]complex128, m)
		for k := range n {
			p.chirp[k] = cmplx.Rect(1, -math.Pi*float64(k*k%(2*n))/float64(n))
			p.filter[k] = cmplx.Conj(p.chirp[k]) / complex(float64(m), 0)
			p.filter[(m-k)%m] = p.filter[k]
		}
		p.radix2(p.filter)
	}
	return p, nil
}

func (p *Plan[C]) radix2(x []complex128) {
	n := len(x)
	for i := range x {
		if j := int(bits.Reverse(uint(i)) >> (bits.UintSize + 1 - bits.Len(uint(n)))); i < j {
			x[i], x[j] = x[j], x[i]
		}
	}
	for h := 1; h < n; h *= 2 {
		step := n / (2 * h)
		for s := 0; s < n; s += 2 * h {
			for k := range h {
				t := x[s+h+k] * p.roots[k*step]
				x[s+k], x[s+h+k] = x[s+k]+t, x[s+k]-t
			}
		}
	}
}

func (p *Plan[C]) run(src []C) []complex128 {
	x := make([]complex128, max(p.n, len(p.filter)))
	for i, v := range src[:p.n] {
		x[i] = complex128(v)
	}
	for i, c := range p.chirp {
		x[i] *= c
	}
	p.radix2(x)
	if p.chirp != nil {
		for i, f := range p.filter {
			x[i] = cmplx.Conj(x[i] * f)
		}
		p.radix2(x)
		for i, c := range p.chirp {
			x[i] = cmplx.Conj(x[i]) * c
		}
	}
	return x[:p.n]
}

// Forward writes the unscaled transform of src to dst.
func (p *Plan[C]) Forward(dst, src []C) {
	for k, v := range p.run(src) {
		dst[k] = C(v)
	}
}

// Inverse writes the inverse transform of src, scaled by 1/n, to dst.
func (p *Plan[C]) Inverse(dst, src []C) {
	for k, v := range p.run(src) {
		dst[(p.n-k)%p.n] = C(v * complex(1/float64(p.n), 0))
	}
}
