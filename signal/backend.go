package signal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spectrum/spectrum/signal/tensor"
)

// A Backend does the arithmetic: on the CPU, or on one GPU. It keeps its plans,
// pipelines and buffers between calls, so repeating a job is cheap. Its methods
// are safe for concurrent use, and return soon after ctx is done.
type Backend interface {
	// Device says what does the work.
	Device() Device

	// Transform writes the Fourier operation op of src to dst, in float32.
	// The slices have one length, of 1 or more, and may be the same slice.
	Transform(ctx context.Context, op Op, dst, src []complex64) (Timing, error)

	// Transform64 is Transform in float64, or fails with ErrNoDouble.
	Transform64(ctx context.Context, op Op, dst, src []complex128) (Timing, error)

	// Power reads frames to their end and calls emit with each row of the job,
	// in order and never concurrently. An error from emit stops the job.
	Power(ctx context.Context, job PowerJob, frames io.Reader, emit func(PowerRow) error) (Timing, error)

	// Engine runs tensor operations on the same device.
	Engine() tensor.Engine

	// Close releases the device and its memory.
	Close() error
}

// ErrNoDouble is returned for float64 work by a backend that has only float32.
var ErrNoDouble = errors.New("this backend has no float64: use --backend cpu")

// A Device describes the hardware behind a [Backend].
type Device struct {
	Backend string // "cpu", "metal", "cuda", "opencl" or "auto"
	Name    string // such as "AVX2, 8 threads" or "NVIDIA H100"
	Double  bool   // it can work in float64

	// Emulated is set for a GPU backend whose kernels run on the CPU, such as
	// OpenCL on PoCL. Its timings say nothing about a GPU.
	Emulated bool
}

// A Timing says where one call's time went. Phases that a backend lacks are 0.
// Phases may overlap, so Total can be less than their sum.
type Timing struct {
	Backend  string        // the backend that ran the call
	Setup    time.Duration // planning, compiling and allocating; near 0 when repeated
	Encode   time.Duration // the host's time to describe the work to the device
	Upload   time.Duration
	Kernel   time.Duration
	Download time.Duration
	Total    time.Duration // the whole call by the wall clock, Setup included
	Launches int           // kernel launches

	// Notice says why the call did not run where it would have been quickest,
	// such as a GPU that failed its check. Whoever shows the result shows it too.
	Notice string
}

// Add counts another call's time into t.
func (t *Timing) Add(other Timing) {
	t.Backend = other.Backend
	t.Setup += other.Setup
	t.Encode += other.Encode
	t.Upload += other.Upload
	t.Kernel += other.Kernel
	t.Download += other.Download
	t.Total += other.Total
	t.Launches += other.Launches
	t.Notice = cmp.Or(other.Notice, t.Notice)
}

// Backends gives access to the backends of a machine. It opens each at its first
// use, which can take a good part of a second, and keeps it open: callers do not
// close them. Its methods are safe for concurrent use.
type Backends interface {
	// Open returns the backend of a name that --backend takes. Opening "cpu" or
	// "auto" is instant and never fails.
	Open(name string) (Backend, error)

	// GPUs opens every GPU backend that works here. For each of the others it
	// returns an error that says why not, and what to install.
	GPUs() (found []Backend, missing []error)
}
