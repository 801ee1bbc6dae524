package gpu

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/spectrum/spectrum/gpu/internal/recipe"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A Backend is a [signal.Backend] on one GPU. It works in float32, and is safe for
// concurrent use.
type Backend struct {
	*textbook
	device     *Device
	ownsDevice bool
	engine     *engine

	mu     sync.Mutex
	idle   []*workspace
	busy   int // calls under way
	closed bool
}

var (
	_ signal.Backend = (*Backend)(nil)
	_ signal.Teacher = (*Backend)(nil)
)

// Open returns a backend on a device that it opens as [OpenDevice] does, and
// closes with itself.
func Open(driver string, index int) (*Backend, error) {
	d, err := OpenDevice(driver, index)
	if err != nil {
		return nil, err
	}
	b := New(d)
	b.ownsDevice = true
	return b, nil
}

// New returns a backend on d, which the caller closes after it.
func New(d *Device) *Backend {
	return &Backend{textbook: newTextbook(d), device: d, engine: newEngine(d)}
}

// GPU returns the device, for plans and kernels of your own.
func (b *Backend) GPU() *Device { return b.device }

// Device implements [signal.Backend].
func (b *Backend) Device() signal.Device {
	info := b.device.info
	return signal.Device{Backend: info.Driver, Name: info.Name, Emulated: info.Emulated}
}

// Engine implements [signal.Backend].
func (b *Backend) Engine() tensor.Engine { return b.engine }

// Transform implements [signal.Backend].
func (b *Backend) Transform(ctx context.Context, op signal.Op, dst, src []complex64) (signal.Timing, error) {
	if len(dst) != len(src) || len(src) == 0 {
		return signal.Timing{}, fmt.Errorf("%s of %d points into %d: the lengths must be equal, and 1 or more", op, len(src), len(dst))
	}
	switch op {
	case signal.DFT, signal.DFTRoots:
		return b.dft(ctx, op, dst, src)
	case signal.FFT, signal.IFFT:
		return b.call(ctx, func(w *workspace, t *signal.Timing) error {
			start, l := time.Now(), w.lanes[0]
			p, err := w.pipeline(pipelineKey{size: len(src)}, plannerOf(recipe.ComplexFFT, len(src)))
			if t.Setup = time.Since(start); err != nil {
				return err
			}
			return l.roundTrip(raw.Bytes(dst), raw.Bytes(src), t, func(dst, src Buffer) {
				l.fft(l.queue, p, dst, src, 1, op == signal.IFFT)
			})
		})
	}
	return signal.Timing{}, fmt.Errorf("%q is not a Fourier operation", op)
}

// Transform64 fails with [signal.ErrNoDouble].
func (b *Backend) Transform64(context.Context, signal.Op, []complex128, []complex128) (signal.Timing, error) {
	return signal.Timing{}, signal.ErrNoDouble
}

// call runs work in a workspace, and times it. Work that fails or is cancelled
// takes its workspace with it, which frees all the memory that it used.
func (b *Backend) call(ctx context.Context, work func(*workspace, *signal.Timing) error) (signal.Timing, error) {
	start, t := time.Now(), signal.Timing{Backend: b.device.info.Driver}
	if err := ctx.Err(); err != nil {
		return t, err
	}
	w, err := b.take()
	if err != nil {
		return t, err
	}
	keep := false
	defer func() { b.put(w, keep) }()
	err = work(w, &t)
	keep, t.Total = err == nil, time.Since(start)
	return t, err
}

func (b *Backend) take() (w *workspace, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, errClosed
	}
	if last := len(b.idle) - 1; last >= 0 {
		w, b.idle = b.idle[last], b.idle[:last]
	} else if w, err = newWorkspace(b.device); err != nil {
		return nil, err
	}
	b.busy++
	return w, nil
}

func (b *Backend) put(w *workspace, keep bool) {
	if keep {
		w.trim()
	} else {
		w.close()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if keep {
		b.shed()
		b.idle = append(b.idle, w)
	}
	if b.busy--; b.closed && b.busy == 0 {
		_ = b.free() // Close has returned already.
	}
}

// shed frees the oldest idle workspaces until the rest fit in spareBytes.
func (b *Backend) shed() {
	total := 0
	for _, w := range b.idle {
		total += w.size()
	}
	for total > spareBytes {
		total -= b.idle[0].size()
		b.idle[0].close()
		b.idle = slices.Delete(b.idle, 0, 1)
	}
}

// Close frees the backend's memory. If calls are under way, that waits for the last
// of them, but Close does not.
func (b *Backend) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil
	}
	if b.closed = true; b.busy > 0 {
		return nil
	}
	return b.free()
}

func (b *Backend) free() error {
	for _, w := range b.idle {
		w.close()
	}
	b.idle = nil
	b.close() // the textbook
	b.engine.Close()
	if b.ownsDevice {
		return b.device.Close()
	}
	return nil
}
