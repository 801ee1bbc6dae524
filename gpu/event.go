package gpu

import (
	"errors"
	"sync"
	"time"

	"github.com/spectrum/spectrum/gpu/driver"
)

// An Event is a point in a queue, which the device reaches when all that was
// queued before it has run. It is safe for concurrent use.
type Event struct {
	queue *Queue
	err   error // the queue's failure before this point; raw is then nil

	mu  sync.RWMutex // keeps Close from freeing raw under a waiter
	raw driver.Event
}

// Mark starts the commands so far and returns an event for their end, which the
// caller closes.
func (q *Queue) Mark() *Event {
	e := &Event{queue: q}
	q.do(func() error {
		raw, err := q.raw.Mark()
		if err == nil {
			e.raw = raw
			q.device.own(raw, freeEvents)
		}
		return err
	})
	e.err = q.err
	return e
}

// After makes q's later commands wait for an event of another queue, and fail if
// that queue had failed. The host does not wait.
func (q *Queue) After(e *Event) {
	switch {
	case q.err != nil:
	case e.queue.device != q.device:
		q.err = errors.New("waiting for an event of another device")
	default:
		q.err = e.use(q.raw.After)
	}
}

func (e *Event) use(call func(driver.Event) error) error {
	e.mu.RLock()
	defer e.mu.RUnlock()
	switch {
	case e.err != nil:
		return e.err
	case e.raw == nil:
		return errClosed
	}
	return e.queue.device.use(func() error { return call(e.raw) })
}

// Wait returns when the device reaches the event, or with the failure that keeps
// it from doing so. After a failure, finish the queue before reusing its buffers.
func (e *Event) Wait() error { return e.use(driver.Event.Wait) }

// Then calls done with the result of Wait, on a goroutine of its own.
// The event must stay open until then; done may close it.
func (e *Event) Then(done func(error)) { go func() { done(e.Wait()) }() }

// Since waits for e and returns the time, by the device's own clock, from an
// earlier event of the same queue. It returns 0 if Wait fails.
func (e *Event) Since(start *Event) time.Duration {
	if e == start || e.queue != start.queue || start.Wait() != nil || e.Wait() != nil {
		return 0
	}
	start.mu.RLock()
	defer start.mu.RUnlock()
	var elapsed time.Duration
	err := e.use(func(end driver.Event) (err error) {
		if start.raw != nil {
			elapsed, err = end.Since(start.raw)
		}
		return err
	})
	if err != nil {
		return 0
	}
	return max(elapsed, 0)
}

// Close frees the event. It does nothing to a nil or closed one.
func (e *Event) Close() {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.raw != nil {
		e.queue.device.release(e.raw)
		e.raw = nil
	}
}
