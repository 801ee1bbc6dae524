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
