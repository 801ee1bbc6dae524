package learn

import (
	"context"
	"errors"
	"fmt"
	"math/cmplx"
	"slices"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/signal"
)

// A machine is the backends that the lessons run on.
type machine struct {
	cpu, gpu signal.Backend // gpu is nil if there is none, or the user chose the CPU
	teacher  signal.Teacher
	absent   string // why gpu is nil
}

// backends opens the CPU, and the chosen GPU or else the best.
func (s *scene) backends() (machine, bool) {
	backends, name := s.show.Backends, s.show.Backend
	return fetch(s, &s.machine, "machine", func(context.Context) (m machine, err error) {
		m.teacher, m.absent = twin.Teacher{}, "no GPU found"
		if m.cpu, err = backends.Open("cpu"); err != nil {
			return m, err
		}
		switch name {
		case "cpu":
			m.absent = "CPU chosen"
		case "auto", "":
			found, _ := backends.GPUs()
			if len(found) > 0 {
				m.gpu = found[max(slices.IndexFunc(found, func(b signal.Backend) bool { return !b.Device().Emulated }), 0)]
			}
		default:
			if m.gpu, err = backends.Open(name); err != nil {
				return m, err
			}
		}
		if m.gpu != nil {
			var ok bool
			if m.teacher, ok = m.gpu.(signal.Teacher); !ok {
				return m, fmt.Errorf("backend %s cannot run the lessons' kernels: choose another", m.gpu.Device().Backend)
			}
		}
		return m, nil
	})
}

func (m machine) emulated() bool { return m.gpu != nil && m.gpu.Device().Emulated }

// fast reports whether there is a real GPU, for which larger jobs are worth timing.
func (m machine) fast() bool { return m.gpu != nil && !m.emulated() }

// gpuName is what to call the GPU beside its numbers.
func (m machine) gpuName() string {
	if m.emulated() {
		return "emulated GPU"
	}
	return "GPU"
}

// readBack is the origin of values from a kernel.
func (m machine) readBack() origin {
	switch {
	case m.gpu == nil:
		return origin{m.absent + ": the CPU simulates each thread in turn", true}
	case m.emulated():
		return origin{text: "read back from the real kernel, on an emulated GPU (" + m.gpu.Device().Backend + ")"}
	}
	return origin{text: "read back from the real kernel, on " + m.gpu.Device().Name}
}

// measured is the origin of timings.
func (m machine) measured() origin {
	switch {
	case m.gpu == nil:
		return origin{m.absent + ": these times are the CPU's alone", true}
	case m.emulated():
		return origin{"this GPU is emulated by the CPU: its times say nothing of a real one", true}
	}
	return origin{text: "measured just now, on " + m.gpu.Device().Name}
}

// ownLength is how many samples of the user's signal the lessons take.
const ownLength = 128

// input returns the lesson's own samples or, if the student has asked for that,
// as many of the user's, and a phrase that names them.
func (s *scene) input(usual []complex128, name string) ([]complex128, string, bool) {
	source, channel := s.show.Source, s.show.Channel
	if source == nil {
		return usual, name, true
	}
	help := "my signal"
	if s.own {
		help = "example"
	}
	s.offer("m", help, "switch between your own signal and the lesson's example", func() { s.own = !s.own })
	if !s.own {
		return usual, name, true
	}
	s.mine = true
	x, ok := fetch(s, &s.signal, "signal", func(ctx context.Context) ([]complex128, error) {
		return loudest(ctx, source, channel)
	})
	if !ok {
		return nil, "", false
	}
	return x[:len(usual)], "your signal at its loudest, scaled to ±1", true
}

// loudest returns samples from the loudest one near the start of a source, since
// many recordings open with silence. They are scaled to keep the numbers on screen
// short, and padded with zeros if the source is shorter.
func loudest(ctx context.Context, source signal.Source, channel int) ([]complex128, error) {
	const searched = 1 << 18 // values in all channels
	record, err := signal.Load(ctx, source, max(searched/source.Info().Format.Channels, ownLength))
	if err != nil {
		return nil, err
	}
	values := record.Channels[max(min(channel, len(record.Channels)-1), 0)].Values
	start := strongest(values[:max(len(values)-ownLength, 0)+1])
	x := make([]complex128, ownLength)
	copy(x, values[start:])
	peak := cmplx.Abs(x[strongest(x)])
	if peak == 0 {
		return nil, errors.New("your signal is silent where it starts: press m to go back to the example")
	}
	for i, v := range x {
		x[i] = complex(real(v)/peak, imag(v)/peak)
	}
	return x, nil
}
