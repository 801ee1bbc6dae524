package gpu

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
)

var manyLengths = flag.Int("lengths", 0, "also test transforms and power spectra of this many random lengths, and the longest")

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

// testImpulse checks some bins of a transform too long to repeat on the CPU.
func testImpulse(t *testing.T, b *Backend, n int) {
	x, at := make([]complex64, n), n/7*6
	x[at] = 1
	_, err := b.Transform(t.Context(), signal.FFT, x, x)
	var got, want []complex64
	for k := n - 1; k >= 0; k -= 1009 {
		got, want = append(got, x[k]), append(want, complex64(twin.Root(at*k, n)))
	}
	expectClose(t, "an impulse", err, got, want)
}

// randomLength returns a length of up to some bits, as often smooth as not.
func randomLength(random *rand.Rand, bits int) int {
	limit := 1 + random.IntN(1<<(1+random.IntN(bits)))
	if random.IntN(2) == 0 {
		return limit
	}
	factors, n := []int{2, 2, 2, 2, 2, 2, 3, 3, 3, 5, 5, 7, 11, 13, 17, 31, 37, 61}, 1
	for range 4 * bits {
		if f := factors[random.IntN(len(factors))]; n*f <= limit {
			n *= f
		}
	}
	return n
}

// testRandomPower compares a job of random shape with the CPU's result in float64.
func testRandomPower(t *testing.T, b *Backend, random *rand.Rand) {
	format := signal.PCM(signal.U8+signal.Encoding(random.IntN(6)), 1+random.IntN(5)/2)
	format.Complex = random.IntN(3) == 0
	job := signal.PowerJob{Format: format, Size: randomLength(random, 18), Max: random.IntN(4) == 0, Frames: signal.UnknownLength}
	job.Pool = []int{0, 0, 1, 1, 2, 5, 16, 70}[random.IntN(8)]
	for range max(job.Size-random.IntN(2)*random.IntN(job.Size), 1) {
		job.Window = append(job.Window, 0.5+random.Float64())
	}
	job.Hop = len(job.Window) - random.IntN(len(job.Window))
	frames := len(job.Window) + job.Hop*random.IntN(min(500, 1<<20/job.Size))
	data := raw.Bytes(randomFloats(random, frames*format.Width()))[:frames*format.FrameSize()]

	got := slices.Concat(powerRows(t, b, job, data)...)
	job.Double = true
	want := slices.Concat(powerRows(t, cpu.New(), job, data)...)
	var wrong, whole float64
	for i := range min(len(got), len(want)) {
		wrong, whole = wrong+(got[i]-want[i])*(got[i]-want[i]), whole+want[i]*want[i]
	}
	if e := math.Sqrt(wrong / whole); len(got) != len(want) || !(e < 2e-6) {
		t.Errorf("size %d, window %d, hop %d, pool %d, maximum %v, %+v: %d values with error %.3g, want %d",
			job.Size, len(job.Window), job.Hop, job.Pool, job.Max, format, len(got), e, len(want))
	}
}

// Each length costs several compilations, so this is for a real GPU and many cores.
func TestManyLengths(t *testing.T) {
	if *manyLengths == 0 {
		t.Skip("pass -lengths 100 to run it")
	}
	eachDevice(t, func(t *testing.T, d *Device) {
		b := New(d)
		t.Cleanup(func() { b.Close() })
		run := func(name string, test func(*testing.T)) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
		for _, n := range []int{signal.MaxSize, signal.MaxSize/8 + 1, 1 << 24, 1000003} {
			run(fmt.Sprint("complex ", n), func(t *testing.T) { testPlan(t, d, n, max(1, 10<<20/n)) })
		}
		run("longest convolution", func(t *testing.T) { testImpulse(t, b, signal.MaxSize-1) })
		for i := range *manyLengths {
			random := rand.New(rand.NewPCG(uint64(i), 2))
			n := randomLength(random, 21)
			batch := 1 + random.IntN(min(100, 1<<22/n))
			run(fmt.Sprint("complex ", n), func(t *testing.T) { testPlan(t, d, n, batch) })
			run(fmt.Sprint("real ", n), func(t *testing.T) { testRealPlan(t, d, n, batch) })
			run(fmt.Sprint("power ", i), func(t *testing.T) { testRandomPower(t, b, random) })
		}
	})
}
