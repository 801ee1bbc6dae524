package gpu

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/spectrum/spectrum/gpu/driver"
	"github.com/spectrum/spectrum/internal/raw"
)

// A Buffer is a range of memory that kernels can use. Like a slice it is a small
// value, and copies and slices of it share that memory. The zero Buffer is empty.
type Buffer struct {
	memory       *allocation
	offset, size int
}

type allocation struct {
	device *Device
	raw    driver.Memory
	host   []byte
	closed atomic.Bool
}

// NewBuffer allocates size bytes on the device, rounded up to a multiple of 4.
// Their contents are undefined.
func (d *Device) NewBuffer(size int) (Buffer, error) { return d.allocate(size, false) }

// NewHostBuffer is [Device.NewBuffer] for memory that the host can address too,
// through [Buffer.Bytes] or [View]. It is pinned, so copies run at the bus's full
// speed. Kernels may also use it directly: on a Unified device that is as fast as
// device memory, and on a Direct one it is the quickest way for small data.
// The host must leave a range alone while queued work uses it.
func (d *Device) NewHostBuffer(size int) (Buffer, error) { return d.allocate(size, true) }

func (d *Device) allocate(size int, host bool) (Buffer, error) {
	if size < 0 {
		return Buffer{}, fmt.Errorf("a GPU buffer cannot have %d bytes", size)
	}
	if int64(size) > d.info.MaxBuffer {
		return Buffer{}, fmt.Errorf("%w (%d bytes wanted; %s allows %d in one buffer)", ErrOutOfMemory, size, d.info.Name, d.info.MaxBuffer)
	}
	size = wholeWords(size)
	memory := &allocation{device: d}
	err := d.use(func() (err error) {
		// No driver has empty buffers, and Metal wants room for one value, even a float4.
		if memory.raw, err = d.raw.Alloc(max(size, 16), host); err == nil {
			memory.host = memory.raw.Bytes()
			d.own(memory.raw, freeRest)
		}
		return err
	})
	if err != nil {
		return Buffer{}, err
	}
	return Buffer{memory, 0, size}, nil
}

// word is the unit of every copy, because Metal on macOS has no smaller one.
const word = 4

func wholeWords(size int) int { return (size + word - 1) &^ (word - 1) }

// Len returns the buffer's size in bytes.
func (b Buffer) Len() int { return b.size }

// Slice returns bytes from to to-1 of b, and panics if it has no such bytes.
// A copy needs both to be multiples of 4. A kernel needs the slice to start at a
// multiple of the device's Align: pass finer offsets as parameters.
func (b Buffer) Slice(from, to int) Buffer {
	if from < 0 || to < from || to > b.size {
		panic(fmt.Sprintf("gpu: slice [%d:%d] of a buffer of %d bytes", from, to, b.size))
	}
	return Buffer{b.memory, b.offset + from, to - from}
}

// Bytes returns the contents of a host buffer, or nil for a device buffer.
// They are valid until the buffer or its device is closed.
func (b Buffer) Bytes() []byte {
	if b.memory == nil || b.memory.host == nil || b.memory.closed.Load() {
		return nil
	}
	return b.memory.host[b.offset : b.offset+b.size : b.offset+b.size]
}

// View returns [Buffer.Bytes] as numbers.
func View[T raw.Number](b Buffer) []T { return raw.As[T](b.Bytes()) }

// Close frees the whole allocation that b is part of. Work that is already
// queued still completes.
func (b Buffer) Close() {
	if b.memory != nil && !b.memory.closed.Swap(true) {
		b.memory.device.release(b.memory.raw)
	}
}

// span returns b for a driver, if it is live on d and starts at a multiple of align.
func (b Buffer) span(d *Device, align int) (driver.Span, error) {
	switch {
	case b.memory == nil || b.memory.device != d:
		return driver.Span{}, fmt.Errorf("a buffer was not allocated on %s", d.info.Name)
	case b.memory.closed.Load():
		return driver.Span{}, errClosed
	case b.size == 0: // any valid address will do
		return driver.Span{Memory: b.memory.raw, Size: word}, nil
	case b.offset%align != 0:
		return driver.Span{}, fmt.Errorf("a buffer starts at byte %d, which is not a multiple of %d", b.offset, align)
	}
	return driver.Span{Memory: b.memory.raw, Offset: b.offset, Size: b.size}, nil
}

// Params returns the bytes of a kernel's parameters. T holds only numbers of a
// fixed size, in the order of the kernel's struct; Go and the kernel languages
// pad those alike. Vectors such as float2 are aligned differently, so use none.
func Params[T any](p *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }
