package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/spectrum/spectrum/signal"
)

// Each length and format has a kernel of its own, which a driver may miscompile
// although it has passed its quick check. Rounding stays far under this bound.
const rehearsalBound = 1e-4

// rehearsePower fails unless the GPU agrees with the CPU on a segment of noise.
func rehearsePower(ctx context.Context, gpu, cpu signal.Backend, job signal.PowerJob) error {
	noise := noiseFrames(job.Format, len(job.Window))
	var rows [2][]float64
	for i, b := range []signal.Backend{gpu, cpu} {
		rows[i] = make([]float64, job.Bins()*job.Format.Channels)
		_, err := b.Power(ctx, job, bytes.NewReader(noise), func(row signal.PowerRow) error {
			copy(rows[i], row.Power)
			return nil
		})
		if err != nil {
			return err
		}
	}
	var wrong, whole float64
	for i, want := range rows[1] {
		wrong, whole = wrong+math.Abs(rows[0][i]-want), whole+want
	}
	return checkRehearsal(wrong, whole)
}

func noiseFrames(format signal.Format, frames int) []byte {
	noise := make([]byte, frames*format.FrameSize())
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	if size := format.Encoding.Size(); format.Encoding.Float() {
		for top := size - 1; top < len(noise); top += size {
			noise[top] = noise[top]&0x80 | 0x3f // either sign, and an exponent near 0
		}
	}
	return noise
}

// checkTransform undoes op for one value of src, by a sum over all of out.
func checkTransform(op signal.Op, out, src []complex64) error {
	at, n := len(src)/3, float64(len(src))
	step, factor := cmplx.Rect(1, 2*math.Pi*float64(at)/n), complex(1/n, 0)
	if op == signal.IFFT {
		step, factor = cmplx.Conj(step), 1
	}
	var sum complex128
	var energy float64
	for i := range src {
		x := complex128(src[i])
		sum, factor, energy = sum+complex128(out[i])*factor, factor*step, energy+real(x)*real(x)+imag(x)*imag(x)
	}
	if math.IsNaN(energy) || math.IsInf(energy, 0) {
		return nil // No result is wrong for such samples.
	}
	want := complex128(src[at])
	return checkRehearsal(cmplx.Abs(sum-want), cmplx.Abs(want)+math.Sqrt(energy/n))
}

func checkRehearsal(wrong, whole float64) error {
	if !(wrong <= rehearsalBound*whole) {
		return fmt.Errorf("its result is wrong, by %.2g of the whole", wrong/whole)
	}
	return nil
}
