package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

// A powerCase is a job, less its window, and the frames to run it on.
type powerCase struct {
	job            signal.PowerJob
	window, frames int
}

func powerCases() []powerCase {
	iq := func(e signal.Encoding) signal.Format {
		f := signal.PCM(e, 1)
		f.Complex = true
		return f
	}
	cu8 := signal.Format{Encoding: signal.U8, Channels: 1, Complex: true, Zero: 127.5, Step: 1 / 127.5}
	cases := []powerCase{
		{signal.PowerJob{Format: signal.PCM(signal.S16, 2), Size: 256, Hop: 128}, 256, 3000},
		{signal.PowerJob{Format: signal.PCM(signal.S16, 2), Size: 256, Hop: 128}, 256, 255},
		{signal.PowerJob{Format: signal.PCM(signal.F32, 1), Size: 4096, Hop: 2048}, 4096, 9000},
		{signal.PowerJob{Format: signal.PCM(signal.S24, 3), Size: 1000, Hop: 333, Pool: 3}, 1000, 4400},
		{signal.PowerJob{Format: signal.PCM(signal.U8, 1), Size: 64, Hop: 50, Pool: 1}, 50, 700},
		{signal.PowerJob{Format: signal.PCM(signal.F64, 1), Size: 101, Hop: 7, Max: true}, 101, 300},
		{signal.PowerJob{Format: signal.PCM(signal.S32, 1), Size: 1, Hop: 1}, 1, 5},
		{signal.PowerJob{Format: cu8, Size: 512, Hop: 256, Pool: 2, Max: true}, 512, 2100},
		{signal.PowerJob{Format: iq(signal.S8), Size: 45, Hop: 45}, 45, 45},
	}
	if testing.Short() {
		return cases
	}
	return append(cases,
		powerCase{signal.PowerJob{Format: signal.PCM(signal.S16, 2), Size: 256, Hop: 128, Pool: 1001}, 256, 1_200_000},
		powerCase{signal.PowerJob{Format: iq(signal.F32), Size: 10007, Hop: 5000}, 10007, 21000},
		powerCase{signal.PowerJob{Format: signal.PCM(signal.F32, 2), Size: 1 << 17, Hop: 50000}, 100000, 200000},
	)
}

// randomFrames returns n frames of noise.
func randomFrames(f signal.Format, n int) []byte {
	values := raw.As[float64](noise(n*f.Width()/2+1, 1))[:n*f.Width()]
	if f.Encoding == signal.F64 {
		return raw.Bytes(values)
	}
	data := make([]byte, n*f.FrameSize())
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
	if f.Encoding == signal.F32 {
		singles := raw.As[float32](data)
		for i, v := range values {
			singles[i] = float32(v)
		}
	}
	return data
}

// segmentPower returns the power of one channel in the segment that starts at values[0].
func segmentPower(job signal.PowerJob, values []float64, channel int) []float64 {
	x := make([]complex128, job.Size)
	for i, w := range job.Window {
		frame := values[i*job.Format.Width():]
		if job.Format.Complex {
			x[i] = complex(w*frame[2*channel], w*frame[2*channel+1])
		} else {
			x[i] = complex(w*frame[channel], 0)
		}
	}
	power := make([]float64, job.Bins())
	for k, v := range forward(x)[:len(power)] {
		power[k] = real(v)*real(v) + imag(v)*imag(v)
	}
	return power
}

// plainPower follows the definition of a PowerJob word for word.
func plainPower(job signal.PowerJob, data []byte) []signal.PowerRow {
	width := job.Format.Width()
	values := make([]float64, len(data)/job.Format.Encoding.Size())
	job.Format.Decode(values, data)
	var rows []signal.PowerRow
	for start := 0; (start+len(job.Window))*width <= len(values); start += job.Hop {
		if len(rows) == 0 || rows[len(rows)-1].Segments == job.Pool {
			rows = append(rows, signal.PowerRow{Power: make([]float64, job.Format.Channels*job.Bins())})
		}
		row := &rows[len(rows)-1]
		row.Segments++
		for channel := range job.Format.Channels {
			bins := row.Power[channel*job.Bins():]
			for k, p := range segmentPower(job, values[start*width:], channel) {
				if job.Max {
					bins[k] = max(bins[k], p)
				} else {
					bins[k] += p
				}
			}
		}
	}
	return rows
}

func checkPower(t *testing.T, b signal.Backend, job signal.PowerJob, data []byte, want []signal.PowerRow, bound float64) {
	t.Helper()
	var got []signal.PowerRow
	_, err := b.Power(t.Context(), job, iotest.HalfReader(bytes.NewReader(data)), func(row signal.PowerRow) error {
		got = append(got, signal.PowerRow{Segments: row.Segments, Power: slices.Clone(row.Power)})
		return nil
	})
	if err != nil || len(got) != len(want) {
		t.Fatalf("%d rows and error %v, want %d rows", len(got), err, len(want))
	}
	widen := func(power []float64) []complex128 {
		wide := make([]complex128, len(power))
		for k, p := range power {
			wide[k] = complex(p, 0)
		}
		return wide
	}
	for i, row := range want {
		if got[i].Segments != row.Segments || len(got[i].Power) != len(row.Power) {
			t.Fatalf("row %d has %d segments and %d bins, want %d and %d",
				i, got[i].Segments, len(got[i].Power), row.Segments, len(row.Power))
		}
		checkError(t, fmt.Sprint("row ", i), widen(got[i].Power), widen(row.Power), bound)
	}
}

func testPower(t *testing.T, b signal.Backend) {
	for _, c := range powerCases() {
		job := c.job
		t.Run(fmt.Sprintf("%d of %d %v", job.Size, c.frames, job.Format.Encoding), func(t *testing.T) {
			job.Frames = signal.UnknownLength
			job.Window = make([]float64, c.window)
			for i := range job.Window {
				job.Window[i] = 0.6 - 0.4*math.Cos(5*float64(i)/float64(c.window)) // lopsided, so that a reversal shows
			}
			data := randomFrames(job.Format, c.frames)
			want := plainPower(job, data)
			// Squaring doubles a relative error.
			checkPower(t, b, job, data, want, 2*singleBound)
			if b.Device().Double {
				job.Double, job.Frames = true, int64(c.frames)
				checkPower(t, b, job, data, want, 2*doubleBound)
			}
		})
	}
}

// endless yields zeros for ever, and calls onRead each time.
type endless struct{ onRead func() }

func (e endless) Read(p []byte) (int, error) {
	e.onRead()
	clear(p)
	return len(p), nil
}

func testPowerStops(t *testing.T, b signal.Backend) {
	job := signal.PowerJob{
		Format: signal.PCM(signal.S16, 2), Window: slices.Repeat([]float64{1}, 256), Size: 256, Hop: 128, Frames: signal.UnknownLength,
	}
	ignore := func(signal.PowerRow) error { return nil }
	stop := errors.New("stop")

	broken := io.MultiReader(bytes.NewReader(make([]byte, 4096)), iotest.ErrReader(stop))
	if _, err := b.Power(t.Context(), job, broken, ignore); !errors.Is(err, stop) {
		t.Errorf("a failing reader gave %v", err)
	}
	if _, err := b.Power(t.Context(), job, bytes.NewReader(make([]byte, 4096)), func(signal.PowerRow) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("a failing emit gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := b.Power(ctx, job, endless{cancel}, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled job gave %v", err)
	}
	job.Hop = 0
	if _, err := b.Power(t.Context(), job, bytes.NewReader(nil), ignore); err == nil {
		t.Error("a hop of 0 was accepted")
	}
}
