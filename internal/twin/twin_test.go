package twin_test

import (
	"context"
	"fmt"
	"log"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
)

func Example() {
	job := signal.TraceJob{Program: signal.FFTByLaunches, Input: []complex64{1, 2, 3, 4}, GroupSize: 2}
	stages, err := twin.Teacher{}.Trace(context.Background(), job)
	if err != nil {
		log.Fatal(err)
	}
	for _, stage := range stages {
		cell := stage.Cells[2]
		fmt.Println(stage.Kernel, "thread", cell.Thread, "reads", cell.Reads, "writes", real(cell.Value))
	}
	// Output:
	// bit_reverse thread 2 reads [1 1] writes 2
	// butterfly thread 1 reads [2 3] writes 6
	// butterfly thread 0 reads [0 2] writes -2
}

func noise(n int) []complex64 {
	random, x := rand.New(rand.NewPCG(3, 4)), make([]complex64, n)
	for i := range x {
		x[i] = complex(random.Float32()-0.5, random.Float32()-0.5)
	}
	return x
}

func TestBothDesignsGiveTheDirectSumsPower(t *testing.T) {
	const n = signal.AttemptSize
	frames := noise(2 * n)
	for _, design := range []signal.Design{signal.LaunchPerStage, signal.Stockham} {
		power, _, err := twin.Teacher{}.Attempt(t.Context(), design, frames)
		if err != nil {
			t.Fatal(err)
		}
		for k := 0; k < n; k += 37 {
			var sums [2]complex128
			for j, v := range frames {
				sums[j/n] += complex128(v) * twin.Root(j*k, n)
			}
			want := sums[0]*cmplx.Conj(sums[0]) + sums[1]*cmplx.Conj(sums[1])
			if !(cmplx.Abs(complex(power[k], 0)/want-1) < 1e-5) {
				t.Errorf("design %d, bin %d: power %g, want %g", design, k, power[k], real(want))
			}
		}
	}
}

// One stale value in stage 2 reaches two values there, and twice as many in each stage after.
func TestASlipSpreads(t *testing.T) {
	job := signal.TraceJob{Program: signal.FFTByBarriers, Input: noise(16), GroupSize: 4}
	right := twin.Race(job, twin.Slip{})
	for late := range 8 {
		for s, stage := range twin.Race(job, twin.Slip{Stage: 1, Thread: late}) {
			wrong := 0
			for i, cell := range stage.Cells {
				if cell != right[s].Cells[i] {
					wrong++
				}
			}
			if want := []int{0, 0, 2, 4, 8}[s]; wrong != want {
				t.Errorf("thread %d late: %d wrong in stage %d, want %d", late, wrong, s, want)
			}
		}
	}
}

func TestBadJobsAreRefused(t *testing.T) {
	for _, job := range []signal.TraceJob{
		{Program: 9, Input: noise(8), GroupSize: 2},
		{Program: signal.SigmoidEach, GroupSize: 2},
		{Program: signal.AddVectors, Input: noise(8), Addend: noise(7), GroupSize: 2},
		{Program: signal.FFTByLaunches, Input: noise(12), GroupSize: 2},
		{Program: signal.FFTByBarriers, Input: noise(8), GroupSize: 8},
		{Program: signal.FFTByBarriers, Input: noise(8), GroupSize: 3},
	} {
		if _, err := (twin.Teacher{}).Trace(t.Context(), job); err == nil {
			t.Errorf("%+v was accepted", job)
		}
	}
}
