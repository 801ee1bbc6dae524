package gpu

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"
	"time"

	"github.com/spectrum/spectrum/shaders"
	"github.com/spectrum/spectrum/signal"
)

func eachTextbook(t *testing.T, test func(*testing.T, *textbook)) {
	eachDevice(t, func(t *testing.T, d *Device) {
		book := newTextbook(d)
		defer book.close()
		test(t, book)
	})
}

// A plain float32 sum would fail this: its error grows with the length.
func TestLongDFTKeepsItsAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sum")
	}
	eachDevice(t, func(t *testing.T, d *Device) {
		book := newTextbook(d)
		defer book.close()
		n := 200003
		if d.info.Emulated {
			n = 5003
		}
		x, got := uneven(n), make([]complex64, n)
		for _, op := range []signal.Op{signal.DFT, signal.DFTRoots} {
			timing, err := book.dft(t.Context(), op, got, x)
			if err != nil {
				t.Fatal(err)
			}
			var wrong, size float64
			for k := 0; k < n; k += n / 40 {
				want := directBin(x, k)
				wrong, size = math.Hypot(wrong, cmplx.Abs(complex128(got[k])-want)), math.Hypot(size, cmplx.Abs(want))
			}
			t.Logf("%s of %d: error %.2g, %d launches, %v", op, n, wrong/size, timing.Launches, timing.Kernel)
			if !(wrong/size < 3e-7) || timing.Launches < 2 {
				t.Errorf("%s: want an error under 3e-7, from several launches", op)
			}
		}
	})
}

func TestDFTDoesNotDependOnItsLaunches(t *testing.T) {
	eachTextbook(t, func(t *testing.T, book *textbook) {
		x := uneven(100)
		whole, cut := make([]complex64, len(x)), slices.Clone(x)
		if _, err := book.dft(t.Context(), signal.DFTRoots, whole, x); err != nil {
			t.Fatal(err)
		}
		timing, err := book.run(t.Context(), func(w *workbench) { w.dft(signal.DFTRoots, cut, cut, 1) })
		if err != nil || timing.Launches < 7 || !slices.Equal(whole, cut) {
			t.Errorf("in %d launches: error %v, same result: %v", timing.Launches, err, slices.Equal(whole, cut))
		}
	})
}

func TestDFTStopsWhenCancelled(t *testing.T) {
	if testing.Short() {
		t.Skip("one launch is too long for a simulator")
	}
	eachTextbook(t, func(t *testing.T, book *textbook) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		long := make([]complex64, 1<<22) // many seconds of work on any device
		if _, err := book.dft(ctx, signal.DFT, long, long); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		if err := checkDFT(t.Context(), book); err != nil {
			t.Errorf("afterwards: %v", err)
		}
	})
}

// Groups of 4 are in the self-test.
func TestTracesMatchTheTwin(t *testing.T) {
	eachTextbook(t, func(t *testing.T, book *textbook) {
		for _, n := range []int{8, 32, 16} {
			for _, program := range []signal.Program{signal.FFTByLaunches, signal.FFTByBarriers} {
				if err := checkTrace(t.Context(), book, signal.TraceJob{Program: program, Input: uneven(n), GroupSize: 2}); err != nil {
					t.Errorf("%d points: %v", n, err)
				}
			}
		}
	})
}

func TestAttemptsCountTheirLaunches(t *testing.T) {
	eachTextbook(t, func(t *testing.T, book *textbook) {
		frames := slices.Repeat([]complex64{1}, (attemptRows+1)*signal.AttemptSize)
		if testing.Short() {
			frames = frames[:signal.AttemptSize]
		}
		for design, launches := range map[signal.Design]int{signal.LaunchPerStage: 12, signal.Stockham: 2} {
			power, timing, err := book.Attempt(t.Context(), design, frames)
			if err != nil {
				t.Fatal(err)
			}
			if want := float64(len(frames) * signal.AttemptSize); power[0] != want || timing.Launches != launches {
				t.Errorf("design %d: power %g in %d launches, want %g in %d", design, power[0], timing.Launches, want, launches)
			}
		}
		if _, _, err := book.Attempt(t.Context(), signal.Stockham, frames[1:]); err == nil {
			t.Error("part of a frame was accepted")
		}
	})
}

func TestListingsFitTheLessons(t *testing.T) {
	for _, kernel := range []string{"vector_add", "sigmoid_each", "bit_reverse", "butterfly", "butterflies_shared", "stockham_shared"} {
		lines := shaders.Listing(kernel)
		if len(lines) < 3 || len(lines) > 15 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 40 }) {
			t.Errorf("%s should have 3 to 15 lines of up to 40 columns: %q", kernel, lines)
		}
	}
}
