package gpu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

func randomFloats(random *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = random.Float32() - 0.5
	}
	return x
}

// referenceSpectra returns the first bins of each transform of n points, by the CPU in float64.
func referenceSpectra(t testing.TB, x []complex64, n, bins int) (spectra []complex64) {
	t.Helper()
	plan, err := cpu.NewPlan[complex128](n)
	if err != nil {
		t.Fatal(err)
	}
	wide := make([]complex128, n)
	for points := range slices.Chunk(x, n) {
		for i, v := range points {
			wide[i] = complex128(v)
		}
		plan.Forward(wide, wide)
		for _, v := range wide[:bins] {
			spectra = append(spectra, complex64(v))
		}
	}
	return spectra
}

func expectClose[T float32 | complex64](t testing.TB, what string, err error, got, want []T) {
	t.Helper()
	if err == nil {
		err = checkClose(raw.As[float32](got), raw.As[float32](want), 1e-6)
	}
	if err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

func testPlan(t *testing.T, d *Device, n, batch int) {
	plan, err := NewPlan(d, n)
	if err != nil {
		t.Fatal(err)
	}
	defer plan.Close()
	x := raw.As[complex64](randomFloats(rand.New(rand.NewPCG(uint64(n), 0)), 2*n*batch))
	got, want := make([]complex64, len(x)), referenceSpectra(t, x, n, n)
	expectClose(t, "forward", plan.Forward(got, x), got, want)
	expectClose(t, "inverse in place", plan.Inverse(want, want), want, x)
}

func testRealPlan(t *testing.T, d *Device, n, batch int) {
	plan, err := NewRealPlan(d, n)
	if err != nil {
		t.Fatal(err)
	}
	defer plan.Close()
	x, points := randomFloats(rand.New(rand.NewPCG(uint64(n), 1)), n*batch), make([]complex64, n*batch)
	for i, v := range x {
		points[i] = complex(v, 0)
	}
	want := referenceSpectra(t, points, n, n/2+1)
	got, back := make([]complex64, len(want)), make([]float32, len(x))
	expectClose(t, "real forward", plan.Forward(got, x), got, want)
	want[0] += 5i // which the inverse must ignore
	expectClose(t, "real inverse", plan.Inverse(back, want), back, x)
}

func TestPlansTakeBatches(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		testPlan(t, d, 128, 37)
		testPlan(t, d, 1009, 3)
		testRealPlan(t, d, 24, 37)
		testRealPlan(t, d, 9, 5)
	})
}

func TestRealPlansWorkOnDeviceMemory(t *testing.T) {
	eachRig(t, func(r rig) {
		const n, batch = 24, 3
		plan, err := NewRealPlan(r.Device, n)
		r.must(err)
		defer plan.Close()
		x, got := randomFloats(rand.New(rand.NewPCG(1, 1)), n*batch), make([]float32, n*batch)
		q, bins := r.queue(), r.buffer((n/2+1)*batch*pointBytes, false)
		samples, back := r.buffer(len(x)*floatBytes, false), r.buffer(len(x)*floatBytes, false)
		r.must(q.Write(samples, raw.Bytes(x)))
		plan.QueueForward(q, bins, samples)
		plan.QueueInverse(q, back, bins)
		expectClose(r, "round trip", q.Read(raw.Bytes(got), back), got, x)
	})
}

func TestPlansWorkOnDeviceMemory(t *testing.T) {
	eachRig(t, func(r rig) {
		plan, err := NewPlan(r.Device, 128)
		r.must(err)
		defer plan.Close()
		x := uneven(3 * 128)
		q, b, got := r.queue(), r.buffer(len(x)*pointBytes, false), make([]complex64, len(x))
		r.must(q.Write(b, raw.Bytes(x)))
		plan.QueueForward(q, b, b)
		expectClose(r, "forward", q.Read(raw.Bytes(got), b), got, referenceSpectra(r, x, 128, 128))
		plan.QueueInverse(q, b, b)
		expectClose(r, "inverse", q.Read(raw.Bytes(got), b), got, x)

		plan.QueueForward(q, b.Slice(0, 1024), b)
		if q.Finish() == nil {
			r.Error("a short destination was accepted")
		}
		if plan.Forward(got, x[:100]) == nil {
			r.Error("part of a transform was accepted")
		}
		for _, n := range []int{0, signal.MaxSize + 1} {
			if _, err := NewPlan(r.Device, n); err == nil {
				r.Errorf("length %d was accepted", n)
			}
		}
	})
}

func TestPowerPlanWorksOnDeviceMemory(t *testing.T) {
	eachRig(t, func(r rig) {
		const frames = 128 * 20
		job, data := stereoJob(16), make([]byte, 4*frames)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
		plan, err := NewPowerPlan(r.Device, job)
		r.must(err)
		defer plan.Close()
		got := make([]float32, plan.Rows(frames)*2*job.Bins())
		q, src, dst := r.queue(), r.buffer(len(data), false), r.buffer(len(got)*floatBytes, false)
		r.must(q.Write(src, data))
		plan.Queue(q, dst, src, frames)
		expectClose(r, "rows", q.Read(raw.Bytes(got), dst), got, directPower(job, data))

		plan.Queue(q, dst, src, frames+1)
		if q.Finish() == nil {
			r.Error("more frames than the buffer holds were accepted")
		}
	})
}

func TestScratchMemoryFitsInOneBuffer(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		allowed := d.info.MaxBuffer
		defer func() { d.info.MaxBuffer = allowed }()
		d.info.MaxBuffer = 3400 // room for the staging of 3 transforms of 67 points, but not for 3 convolutions
		if err := complexTrial(67, true).check(d); err != nil {
			t.Error(err)
		}
	})
}
