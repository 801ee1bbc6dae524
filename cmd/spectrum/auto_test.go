package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
)

// A fakeGPU computes on the CPU, claims to take no time, and fails jobs of one size.
type fakeGPU struct {
	signal.Backend
	brokenSize int
}

func (f fakeGPU) Power(ctx context.Context, job signal.PowerJob, frames io.Reader, emit func(signal.PowerRow) error) (signal.Timing, error) {
	if job.Size == f.brokenSize {
		_, _ = io.Copy(io.Discard, frames)
		return signal.Timing{}, errors.New("compiler refused")
	}
	_, err := f.Backend.Power(ctx, job, frames, emit)
	return signal.Timing{Backend: "fake"}, err
}

// A skewedGPU gives each bin its neighbour's power.
type skewedGPU struct{ signal.Backend }

func (s skewedGPU) Power(ctx context.Context, job signal.PowerJob, frames io.Reader, emit func(signal.PowerRow) error) (signal.Timing, error) {
	return s.Backend.Power(ctx, job, frames, func(row signal.PowerRow) error {
		copy(row.Power, row.Power[1:])
		return emit(row)
	})
}

func TestCheckTransformFindsOneWrongValue(t *testing.T) {
	src, out := make([]complex64, 1000), make([]complex64, 1000)
	for i := range src {
		src[i] = complex(float32(i*i%17), 1)
	}
	for _, op := range []signal.Op{signal.FFT, signal.IFFT} {
		if _, err := cpu.New().Transform(t.Context(), op, out, src); err != nil {
			t.Fatal(err)
		}
		if err := checkTransform(op, out, src); err != nil {
			t.Errorf("%s: %v", op, err)
		}
		if out[700] += 10; checkTransform(op, out, src) == nil {
			t.Errorf("%s: a wrong value passed", op)
		}
	}
}

func TestAutoTakesAGPUOnlyWhereItPaysAndWorks(t *testing.T) {
	const size, small, vast = 64, 1e4, 1e11
	for name, c := range map[string]struct {
		frames          int64
		gpu             signal.Backend
		openErr         error
		opens           int
		backend, notice string
	}{
		"small job":      {small, fakeGPU{cpu.New(), 0}, nil, 0, "cpu", ""},
		"unknown length": {signal.UnknownLength, fakeGPU{cpu.New(), 0}, nil, 0, "cpu", ""},
		"vast job":       {vast, fakeGPU{cpu.New(), 0}, nil, 1, "fake", ""},
		"no GPU":         {vast, nil, nil, 1, "cpu", ""},
		"failed check":   {vast, fakeGPU{cpu.New(), 0}, errors.New("wrong sum"), 1, "cpu", "wrong sum"},
		"wrong result":   {vast, skewedGPU{fakeGPU{cpu.New(), 0}}, nil, 1, "cpu", "result is wrong"},
		"failed compile": {vast, fakeGPU{cpu.New(), size}, nil, 1, "cpu", "compiler refused"},
	} {
		opens := 0
		a := newAuto(cpu.New(), func(context.Context) (signal.Backend, error) { opens++; return c.gpu, c.openErr })
		a.cores = 1
		job := signal.PowerJob{Format: signal.PCM(signal.S8, 1), Window: slices.Repeat([]float64{1}, size), Size: size, Hop: size / 4, Frames: c.frames}
		for range 2 {
			dc := 0.0
			timing, err := a.Power(t.Context(), job, bytes.NewReader(bytes.Repeat([]byte{64}, size)), func(row signal.PowerRow) error {
				dc += row.Power[0]
				return nil
			})
			if err != nil || dc != 32*32 || opens != c.opens || timing.Backend != c.backend ||
				!strings.Contains(timing.Notice, c.notice) || (timing.Notice == "") != (c.notice == "") {
				t.Errorf("%s: DC power %v, %d opens, %+v, %v", name, dc, opens, timing, err)
			}
		}
	}
}
