//go:build darwin || metaldouble

package metal

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"time"
	"unsafe"

	"github.com/spectrum/spectrum/gpu/driver"
)

// commandsPerBatch bounds a command buffer, so that the GPU works on a long run of
// commands while the host encodes the rest.
const commandsPerBatch = 64

// Values of MTLCommandBufferError.
const (
	errorTimeout       = 2
	errorAccessRevoked = 4
	errorOutOfMemory   = 8
	errorDeviceRemoved = 11
)

type queue struct {
	batch    *C.bridge_batch // apart from the queue, since C may not be shown Go pointers
	commands int             // in the batch
	last     *event          // the end of all that has been committed
}

func (d *device) NewQueue() (driver.Queue, error) {
	return &queue{batch: &C.bridge_batch{queue: d.queue}, last: reached(0)}, nil
}

func place(s driver.Span) C.bridge_place {
	return C.bridge_place{buffer: s.Memory.(*memory).handle, offset: C.size_t(s.Offset)}
}

func (q *queue) Copy(dst, src driver.Span) error {
	return q.encoded(C.bridge_copy(q.batch, place(dst), place(src), C.size_t(src.Size)))
}

func (q *queue) Launch(compiled driver.Kernel, groups int, buffers []driver.Span, params []byte) error {
	k := compiled.(*kernel)
	var places [driver.MaxBuffers]C.bridge_place
	for i, span := range buffers {
		places[i] = place(span)
	}
	params = append([]byte(nil), params...) // they may lie in a struct beside Go pointers
	return q.encoded(C.bridge_launch(q.batch, k.pipeline.state, &places[0], C.size_t(len(buffers)),
		unsafe.Pointer(unsafe.SliceData(params)), C.size_t(len(params)), C.size_t(groups), C.size_t(k.threads)))
}

func (q *queue) encoded(ok C.bool) error {
	if !ok {
		return fmt.Errorf("%w (Metal gave no command encoder)", driver.ErrDeviceLost)
	}
	if q.commands++; q.commands == commandsPerBatch {
		q.commit()
	}
	return nil
}

func (q *queue) commit() {
	q.commands = 0
	if commands := C.bridge_commit(q.batch); commands != nil {
		q.last = q.last.then(func() (time.Duration, error) { return wait(commands) })
	}
}

// wait waits for a command buffer, releases it, and returns the GPU's time for it.
func wait(commands C.bridge_handle) (time.Duration, error) {
	defer C.bridge_release(commands)
	start := time.Now()
	var seconds C.double
	if failure := C.bridge_wait(commands, &seconds); failure.stage != C.BRIDGE_OK {
		kind := driver.ErrLaunch
		switch failure.code {
		case errorOutOfMemory:
			kind = driver.ErrOutOfMemory
		case errorTimeout, errorAccessRevoked, errorDeviceRemoved:
			kind = driver.ErrDeviceLost
		}
		return 0, fmt.Errorf("%w (%s)", kind, takeMessage(failure))
	}
	if seconds <= 0 { // some virtual GPUs keep no time
		return time.Since(start), nil
	}
	return time.Duration(float64(seconds) * float64(time.Second)), nil
}

func (q *queue) Mark() (driver.Event, error) {
	q.commit()
	return q.last.then(func() (time.Duration, error) { return 0, nil }), nil // each event is an object of its own
}

// After need not make the GPU wait: the event's commands have been committed to
// the same Metal queue. It only passes their failure on.
func (q *queue) After(e driver.Event) error {
	q.last = q.last.then(func() (time.Duration, error) { return 0, e.Wait() })
	return nil
}

func (q *queue) Flush() error {
	q.commit()
	return nil
}

func (q *queue) Finish() error {
	q.commit()
	err := q.last.Wait()
	if err != nil {
		q.last = reached(q.last.clock)
	}
	return err
}

func (q *queue) Free() { _ = q.Finish() } // nobody is left to hear of a failure

// An event is the end of a step of a queue.
type event struct {
	done  chan struct{} // closed when the other fields are set
	clock time.Duration // the GPU's time for all of the queue's commands so far
	err   error         // the first failure since the queue was last finished
}

func reached(clock time.Duration) *event {
	e := &event{done: make(chan struct{}), clock: clock}
	close(e.done)
	return e
}

// then returns the end of a step that follows e.
func (e *event) then(step func() (time.Duration, error)) *event {
	next := &event{done: make(chan struct{})}
	go func() {
		defer close(next.done)
		<-e.done
		elapsed, err := step()
		next.clock, next.err = e.clock+elapsed, cmp.Or(e.err, err)
	}()
	return next
}

func (e *event) Wait() error {
	<-e.done
	return e.err
}

func (e *event) Since(start driver.Event) (time.Duration, error) {
	return e.clock - start.(*event).clock, nil
}

func (e *event) Free() {}
