package gpu

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

func flatJob(format signal.Format, size, hop, pool int) signal.PowerJob {
	return signal.PowerJob{Format: format, Window: slices.Repeat([]float64{1}, size), Size: size, Hop: hop, Pool: pool, Frames: signal.UnknownLength}
}

func stereoJob(pool int) signal.PowerJob { return flatJob(signal.PCM(signal.S16, 2), 256, 128, pool) }

func powerRows(t *testing.T, b signal.Backend, job signal.PowerJob, frames []byte) (rows [][]float64) {
	t.Helper()
	_, err := b.Power(t.Context(), job, bytes.NewReader(frames), func(row signal.PowerRow) error {
		rows = append(rows, slices.Clone(row.Power))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// expectPower compares the rows of a job with the CPU's in float64.
func expectPower(t *testing.T, job signal.PowerJob, rows [][]float64, frames []byte) {
	t.Helper()
	got := slices.Concat(rows...)
	job.Double = true
	want := slices.Concat(powerRows(t, cpu.New(), job, frames)...)
	var wrong, whole float64
	for i := range min(len(got), len(want)) {
		wrong, whole = wrong+(got[i]-want[i])*(got[i]-want[i]), whole+want[i]*want[i]
	}
	if e := math.Sqrt(wrong / whole); len(got) != len(want) || !(e < 2e-6) {
		t.Errorf("size %d, window %d, hop %d, pool %d, maximum %v, %+v: %d values with error %.3g, want %d",
			job.Size, len(job.Window), job.Hop, job.Pool, job.Max, job.Format, len(got), e, len(want))
	}
}

// steady returns n samples whose transform over 16 has a power of 64·size² in bin 4.
func steady(n int, size float64) []float64 {
	return slices.Repeat([]float64{size, 0, -size, 0}, n/4)
}

func TestARowIgnoresItsNeighbours(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *Backend) {
		for _, pool := range []int{1, 3, 16} {
			var samples []float64
			sizes := []float64{1e6, 0, 1e-6, math.NaN(), 1}
			for _, size := range sizes {
				samples = append(samples, steady(16*pool, size)...)
			}
			rows := powerRows(t, b, flatJob(signal.PCM(signal.F64, 1), 16, 16, pool), raw.Bytes(samples))
			for i, size := range sizes {
				got, want := rows[i][4], 64*size*size*float64(pool)
				if math.Abs(got-want) > 1e-6*want || math.IsNaN(got) != math.IsNaN(want) {
					t.Errorf("pool %d: row %d has power %g, want %g", pool, i, got, want)
				}
			}
		}
	})
}

func TestFloat64KeepsItsRangeAndItsOffset(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *Backend) {
		for _, c := range []struct{ size, zero float64 }{{1e-100, 0}, {1e100, 0}, {1.0 / 1024, 1e9}} {
			job, samples := flatJob(signal.PCM(signal.F64, 1), 16, 16, 1), steady(16, c.size)
			for i := range samples {
				samples[i] += c.zero
			}
			job.Format.Zero = c.zero
			if got, want := powerRows(t, b, job, raw.Bytes(samples))[0][4], 64*c.size*c.size; !(math.Abs(got/want-1) < 1e-6) {
				t.Errorf("%+v: power %g, want %g", c, got, want)
			}
		}
	})
}

// Adding one value again and again is the worst case for a float32 sum.
func TestLongSumsKeepTheirAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a million segments")
	}
	eachBackend(t, func(t *testing.T, b *Backend) {
		const segments, size = 1 << 20, float32(0.7)
		job := flatJob(signal.PCM(signal.F64, 1), 16, 4, 0)
		got := powerRows(t, b, job, raw.Bytes(steady(4*segments+12, float64(size))))[0][4]
		if want := 64 * float64(size) * float64(size) * segments; !(math.Abs(got/want-1) < 1e-6) {
			t.Errorf("power %.9g, want %.9g", got, want)
		}
	})
}

// A liveSource gives silence no faster than a microphone would, until it is stopped.
type liveSource struct {
	given   int
	stopped bool
}

func (s *liveSource) Read(p []byte) (int, error) {
	if s.stopped {
		return 0, io.EOF
	}
	time.Sleep(10 * time.Millisecond)
	n := min(len(p), 2048)
	clear(p[:n])
	s.given += n
	return n, nil
}

func TestRowsOfALiveSourceDoNotWaitForMore(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *Backend) {
		source, longest, seen := &liveSource{}, 0, 0
		_, err := b.Power(t.Context(), stereoJob(16), source, func(signal.PowerRow) error {
			longest, seen = max(longest, source.given-seen), source.given
			source.stopped = seen > 2*firstBlockBytes
			return nil
		})
		if err != nil || longest > 2*firstBlockBytes {
			t.Errorf("error %v, and %d bytes were read between two rows", err, longest)
		}
	})
}

func TestASmallDeviceTakesOneBlockAtATime(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *Backend) {
		job, frames := stereoJob(16), make([]byte, 12*firstBlockBytes)
		_, _ = rand.NewChaCha8([32]byte{}).Read(frames) // It never fails.
		info, memory := &b.device.info, b.device.info.Memory
		info.Memory = 64 << 10
		got := powerRows(t, b, job, frames)
		info.Memory = memory
		if size := b.idle[0].lanes[1].hostIn.Len(); size > 0 {
			t.Errorf("a second block took %d bytes", size)
		}
		expectPower(t, job, got, frames)
	})
}
