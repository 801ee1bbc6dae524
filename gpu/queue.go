package gpu

import (
	"errors"
	"fmt"
	"math"

	"github.com/spectrum/spectrum/gpu/driver"
)

// maxGroups is the most groups that every driver can launch at once.
const maxGroups = math.MaxInt32

// A Queue runs copies and launches in order, while the host goes on. Different
// queues may overlap. One goroutine uses a queue at a time.
//
// Commands return no error. After the first failure the queue skips the rest,
// every later [Event] reports that failure, and [Queue.Finish] returns and clears it.
type Queue struct {
	device  *Device
	raw     driver.Queue // nil after Close
	err     error
	spans   []driver.Span // reused by each launch
	staging Buffer        // for Read and Write
}

// NewQueue makes a queue.
func (d *Device) NewQueue() (*Queue, error) {
	q := &Queue{device: d}
	err := d.use(func() (err error) {
		if q.raw, err = d.raw.NewQueue(); err == nil {
			d.own(q.raw, freeQueues)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return q, nil
}

// do runs a command unless an earlier one has failed.
func (q *Queue) do(command func() error) {
	if q.err == nil {
		q.err = q.device.use(command)
	}
}

// Copy queues a copy of all of src to the start of dst. Either may be a host
// buffer, which makes it an upload or a download. They must not overlap.
func (q *Queue) Copy(dst, src Buffer) {
	q.do(func() error {
		switch {
		case src.size == 0:
			return nil
		case src.size > dst.size:
			return fmt.Errorf("copying %d bytes to a buffer of %d", src.size, dst.size)
		case src.size%word != 0:
			return fmt.Errorf("copying %d bytes, which is not a multiple of %d", src.size, word)
		case src.memory == dst.memory && max(src.offset, dst.offset) < min(src.offset, dst.offset)+src.size:
			return errors.New("copying between ranges that overlap")
		}
		to, err := dst.Slice(0, src.size).span(q.device, word)
		if err != nil {
			return err
		}
		from, err := src.span(q.device, word)
		if err != nil {
			return err
		}
		return q.raw.Copy(to, from)
	})
}

// Launch queues groups of a kernel, each of its [Kernel.Threads] threads. The
// buffers are its first arguments. Its last is params, at most 4,096 bytes from
// [Params], which are copied at once; a native kernel may have none.
func (q *Queue) Launch(k *Kernel, groups int, params []byte, buffers ...Buffer) {
	q.do(func() error {
		if err := q.launch(k, groups, params, buffers); err != nil {
			return fmt.Errorf("kernel %s: %w", k.entry, err)
		}
		return nil
	})
}

func (q *Queue) launch(k *Kernel, groups int, params []byte, buffers []Buffer) error {
	switch {
	case k.device != q.device:
		return errors.New("it was compiled for another device")
	case groups < 0 || groups > maxGroups:
		return fmt.Errorf("%w: %d groups, of at most %d", ErrLimit, groups, maxGroups)
	case len(params) > driver.MaxParamBytes:
		return fmt.Errorf("%w: %d bytes of parameters, of at most %d", ErrLimit, len(params), driver.MaxParamBytes)
	case len(buffers) > driver.MaxBuffers:
		return fmt.Errorf("%w: %d buffers, of at most %d", ErrLimit, len(buffers), driver.MaxBuffers)
	case groups == 0:
		return nil
	}
	q.spans = q.spans[:0]
	for _, b := range buffers {
		span, err := b.span(q.device, q.device.info.Align)
		if err != nil {
			return err
		}
		q.spans = append(q.spans, span)
	}
	k.launches.Add(1)
	return q.raw.Launch(k.raw, groups, q.spans, params)
}

// Flush makes sure that the commands so far start, without waiting for them.
func (q *Queue) Flush() { q.do(func() error { return q.raw.Flush() }) }

// Finish waits for the commands so far, and returns the first failure since the
// last Finish. The queue is idle afterwards, even if there was one.
func (q *Queue) Finish() error {
	if q.raw == nil {
		return errClosed
	}
	err := q.device.use(q.raw.Finish)
	if q.err != nil {
		err, q.err = q.err, nil
	}
	return err
}

// Close waits for the queue's work and frees it.
func (q *Queue) Close() {
	q.device.release(q.raw)
	q.staging.Close()
	q.raw, q.err = nil, errClosed
}
