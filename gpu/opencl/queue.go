package opencl

import (
	"time"
	"unsafe"

	"github.com/spectrum/spectrum/gpu/driver"
)

type queue struct {
	device *device
	handle uintptr
}

func (d *device) NewQueue() (driver.Queue, error) {
	handle, err := d.commandQueue()
	if err != nil {
		return nil, err
	}
	q := &queue{d, handle}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queues[q] = struct{}{}
	return q, nil
}

func (q *queue) Copy(dst, src driver.Span) error {
	to, from := dst.Memory.(*memory), src.Memory.(*memory)
	switch {
	case to.host != 0 && from.host != 0:
		// OpenCL has no such command, so go by way of the destination's twin.
		if err := q.transfer(upload, dst, from.host+uintptr(src.Offset)); err != nil {
			return err
		}
		return q.transfer(download, dst, to.host+uintptr(dst.Offset))
	case from.host != 0:
		return q.transfer(upload, dst, from.host+uintptr(src.Offset))
	case to.host != 0:
		return q.transfer(download, src, to.host+uintptr(dst.Offset))
	}
	return check("copying", cl.EnqueueCopyBuffer.Call(q.handle, from.handle, to.handle, uintptr(src.Offset), uintptr(dst.Offset), uintptr(src.Size), 0, 0, 0))
}

type direction bool

const (
	upload   direction = true
	download direction = false
)

// transfer queues a copy between a span on the device and host memory.
func (q *queue) transfer(way direction, span driver.Span, host uintptr) error {
	buffer, err := span.Memory.(*memory).buffer()
	if err != nil {
		return err
	}
	enqueue := cl.EnqueueReadBuffer
	if way == upload {
		enqueue = cl.EnqueueWriteBuffer
	}
	return check("copying", enqueue.Call(q.handle, buffer, 0, uintptr(span.Offset), uintptr(span.Size), host, 0, 0, 0))
}

// syncTwins copies between the host memory among spans and its twins.
func (q *queue) syncTwins(way direction, spans []driver.Span) error {
	for _, span := range spans {
		if host := span.Memory.(*memory).host; host != 0 {
			if err := q.transfer(way, span, host+uintptr(span.Offset)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *queue) Launch(compiled driver.Kernel, groups int, buffers []driver.Span, params []byte) error {
	k := compiled.(*kernel)
	if err := driver.CheckArguments(int(k.arguments), buffers, params); err != nil {
		return err
	}
	if err := q.syncTwins(upload, buffers); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for i, span := range buffers {
		handle := span.Memory.(*memory).handle
		if span.Offset != 0 {
			region := [2]int{span.Offset, span.Size}
			var s status
			handle = cl.CreateSubBuffer.Call(handle, 0, bufferCreateTypeRegion, uintptr(unsafe.Pointer(&region)), uintptr(unsafe.Pointer(&s)))
			if s != 0 {
				return s.err("slicing a buffer")
			}
			defer cl.ReleaseMemObject.Call(handle) // the queued launch keeps it alive
		}
		if err := check("binding a buffer", cl.SetKernelArg.Call(k.handle, uintptr(i), 8, uintptr(unsafe.Pointer(&handle)))); err != nil {
			return err
		}
	}
	if len(params) > 0 {
		result := cl.SetKernelArg.Call(k.handle, uintptr(len(buffers)), uintptr(len(params)), uintptr(unsafe.Pointer(&params[0])))
		if err := check("passing parameters, which must have the size of the kernel's struct", result); err != nil {
			return err
		}
	}
	global, local := groups*k.threads, k.threads
	result := cl.EnqueueNDRangeKernel.Call(q.handle, k.handle, 1, 0, uintptr(unsafe.Pointer(&global)), uintptr(unsafe.Pointer(&local)), 0, 0, 0)
	if err := check("launching", result); err != nil {
		return err
	}
	return q.syncTwins(download, buffers)
}

func (q *queue) Mark() (driver.Event, error) {
	e := &event{}
	if err := check("marking the queue", cl.EnqueueMarkerWithWaitList.Call(q.handle, 0, 0, uintptr(unsafe.Pointer(&e.handle)))); err != nil {
		return nil, err
	}
	if err := q.Flush(); err != nil {
		e.Free()
		return nil, err
	}
	return e, nil
}

func (q *queue) After(e driver.Event) error {
	return check("ordering queues", cl.EnqueueBarrierWithWaitList.Call(q.handle, 1, uintptr(unsafe.Pointer(&e.(*event).handle)), 0))
}

func (q *queue) Flush() error { return check("submitting", cl.Flush.Call(q.handle)) }

// Finish waits for an event, because clFinish need not report a command that failed.
func (q *queue) Finish() error {
	e, err := q.Mark()
	if err != nil {
		cl.Finish.Call(q.handle)
		return err
	}
	defer e.Free()
	return e.Wait()
}

func (q *queue) Free() {
	cl.Finish.Call(q.handle)
	q.device.mu.Lock()
	defer q.device.mu.Unlock()
	delete(q.device.queues, q)
	cl.ReleaseCommandQueue.Call(q.handle)
}

type event struct{ handle uintptr }

func (e *event) Wait() error {
	return check("waiting", cl.WaitForEvents.Call(1, uintptr(unsafe.Pointer(&e.handle))))
}

func (e *event) Since(start driver.Event) (time.Duration, error) {
	from, err := start.(*event).end()
	if err != nil {
		return 0, err
	}
	to, err := e.end()
	return to - from, err
}

func (e *event) end() (time.Duration, error) {
	var t time.Duration
	err := check("reading a timestamp", cl.GetEventProfilingInfo.Call(e.handle, profilingCommandEnd, 8, uintptr(unsafe.Pointer(&t)), 0))
	return t, err
}

func (e *event) Free() { cl.ReleaseEvent.Call(e.handle) }
