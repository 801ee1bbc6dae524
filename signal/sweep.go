package signal

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/spectrum/spectrum/internal/raw"
)

// A Point is the timing of one size of a job, the quickest of a few runs.
type Point struct {
	Size   int
	Timing Timing
}

// Sweep times op in float32 on noise of each size, from Go slice to Go slice.
// The sizes ascend, and it stops early once one has taken a tenth of a second.
func Sweep(ctx context.Context, b Backend, op Op, sizes []int) ([]Point, error) {
	return SweepFunc(ctx, sizes, func(n int) (func() (Timing, error), error) {
		x := Samples{Values: make([]complex128, n), Complex: op.Fourier()}
		for i, v := range testNoise(n) {
			x.Values[i] = complex(float64(v), 0)
		}
		job, err := prepare(ctx, b, op, Float32, nil, x)
		return job.run, err
	})
}

// SweepBatch is like [Sweep] for batches of complex FFTs of one length, whose
// power is summed. Each point's Size is the number of FFTs.
func SweepBatch(ctx context.Context, b Backend, length int, batches []int) ([]Point, error) {
	job := PowerJob{Format: PCM(F32, 1), Window: slices.Repeat([]float64{1}, length), Size: length, Hop: length}
	job.Format.Complex = true
	return SweepFunc(ctx, batches, func(batch int) (func() (Timing, error), error) {
		if batch > MaxSize/length {
			return nil, fmt.Errorf("a batch holds at most %d FFTs of %d points", MaxSize/length, length)
		}
		job.Frames = int64(batch * length)
		frames := raw.Bytes(testNoise(2 * batch * length))
		return func() (Timing, error) {
			return b.Power(ctx, job, bytes.NewReader(frames), func(PowerRow) error { return nil })
		}, nil
	})
}

// SweepSearch is like [Sweep] for searches of a [SampleTable] of each number of rows.
func SweepSearch(ctx context.Context, b Backend, rows []int) ([]Point, error) {
	var points []Point
	for _, n := range rows {
		_, timing, err := timeSearch(ctx, b, SampleTable(n, 1))
		if err != nil {
			return points, err
		}
		points = append(points, Point{n, timing})
	}
	return points, nil
}

// SweepFunc is [Sweep] for any job. It calls ready once for each size, and times
// the function that it returns.
func SweepFunc(ctx context.Context, sizes []int, ready func(size int) (func() (Timing, error), error)) ([]Point, error) {
	const tooSlow = 100 * time.Millisecond
	var points []Point
	for _, size := range sizes {
		run, err := ready(size)
		if err != nil {
			return points, err
		}
		timing, err := quickest(ctx, run)
		if err != nil {
			return points, err
		}
		points = append(points, Point{size, timing})
		if timing.Total > tooSlow {
			break
		}
	}
	return points, nil
}

// Crossover returns the least size from which the challenger is quicker at every
// size that both sweeps reached, or 0 if it is not quicker at the last of them.
func Crossover(holder, challenger []Point) (size int) {
	for i := min(len(holder), len(challenger)) - 1; i >= 0 && challenger[i].Timing.Total < holder[i].Timing.Total; i-- {
		size = holder[i].Size
	}
	return size
}

func testNoise(n int) []float32 {
	random := rand.NewPCG(1, 2)
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(int32(random.Uint64())) / (1 << 31)
	}
	return values
}
