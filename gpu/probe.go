package gpu

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/spectrum/spectrum/internal/raw"
)

func init() {
	register(suite{
		name:     "driver",
		variants: func(info DeviceInfo) []Program { return []Program{probeProgram(info)} },
		check:    func(_ context.Context, d *Device) error { return checkProbe(d, probeProgram(d.info)) },
		firstUse: true,
	})
}

func probeProgram(info DeviceInfo) Program {
	threads := min(64, info.MaxThreads)
	return Program{File: "probe.h", Entry: "probe", Threads: threads, SharedBytes: 4 * threads}
}

type probeParams struct {
	count uint32
	scale float32
}

// checkProbe uploads angles, runs the probe kernel into a host buffer, and
// compares. The angles are large, where fast mathematics would show.
func checkProbe(d *Device, probe Program) error {
	k, err := d.Compile(probe)
	if err != nil {
		return err
	}
	const groups, scale = 3, 4
	angles := make([]float32, groups*k.threads)
	for i := range angles {
		angles[i] = 1.25 * float32(i)
	}
	q, err := d.NewQueue()
	if err != nil {
		return err
	}
	defer q.Close()
	in, err := d.NewBuffer(4 * len(angles))
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := d.NewHostBuffer(8 * len(angles))
	if err != nil {
		return err
	}
	defer out.Close()

	if err := q.Write(in, raw.Bytes(angles)); err != nil {
		return err
	}
	q.Launch(k, groups, Params(&probeParams{uint32(len(angles)), scale}), in, out)
	if err := q.Finish(); err != nil {
		return err
	}
	for i, got := range View[complex64](out) {
		mirrored := i - i%k.threads + k.threads - 1 - i%k.threads
		sin, cos := math.Sincos(scale * float64(angles[mirrored]))
		if want := complex(cos, sin); !(cmplx.Abs(complex128(got)-want) < 1e-6) {
			return fmt.Errorf("value %d is %v, and should be %v", i, got, complex64(want))
		}
	}
	return nil
}
