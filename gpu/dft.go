package gpu

import (
	"context"
	"fmt"
	"time"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

const (
	// dftFirstTerms is the work of a DFT's first launch: some tens of milliseconds
	// on the slowest devices, and the whole of a DFT of 2,048 points.
	dftFirstTerms = 1 << 22

	// Each launch that ends within dftQuick makes the next twice as long. Launches
	// so stay far below any watchdog's limit, and a cancellation is noticed soon.
	dftQuick = 15 * time.Millisecond
)

type dftParams struct{ n, first, last uint32 }

func dftProgram(op signal.Op, info DeviceInfo) Program {
	table := 0
	if op == signal.DFTRoots {
		table = 1
	}
	// Small groups spread a short transform over more of the device.
	return Program{File: "dft.h", Entry: "dft", Threads: min(64, info.MaxThreads), Defines: Defines{"TABLE": table}}
}

// dft writes the direct sum of src to dst, for the operation DFT or DFTRoots.
func (t *textbook) dft(ctx context.Context, op signal.Op, dst, src []complex64) (signal.Timing, error) {
	if len(src) < 1 || len(src) > signal.MaxSize || len(dst) != len(src) {
		return signal.Timing{}, fmt.Errorf("%s of %d values into %d: the lengths must be equal, from 1 to %d", op, len(src), len(dst), signal.MaxSize)
	}
	return t.run(ctx, func(w *workbench) { w.dft(op, dst, src, dftFirstTerms) })
}

// dft starts with a launch of about so many terms. Every bin's sum carries over
// between launches, so the result does not depend on where they are cut.
func (w *workbench) dft(op signal.Op, dst, src []complex64, terms int) {
	n := len(src)
	kernel := w.compile(dftProgram(op, w.device.info))
	x := w.upload(benchInput, raw.Bytes(src))
	sums, errors := w.buffer(benchOutput, 8*n), w.buffer(benchSpare, 8*n)
	roots := x // the kernel without a table never reads it
	if op == signal.DFTRoots {
		roots = w.roots(n)
	}
	for first, perBin := 0, max(terms/n, 1); first < n && w.err == nil; {
		start, last := time.Now(), min(first+perBin, n)
		w.submit(func(launch launcher) {
			launch(kernel, n, Params(&dftParams{uint32(n), uint32(first), uint32(last)}), x, roots, sums, errors)
		})
		if first = last; time.Since(start) < dftQuick {
			perBin *= 2
		}
	}
	w.download(raw.Bytes(dst), sums)
}
