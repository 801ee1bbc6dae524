package gpu

import "fmt"

// stagingChunk is how much Read and Write move at a time. It is large enough to
// hide the cost of a command, and small enough that the host and the bus overlap.
const stagingChunk = 8 << 20

// Write copies data to the start of dst, after the queue's earlier commands, and
// finishes the queue. If len(data) is not a multiple of 4, the rest of dst's last
// word becomes undefined.
func (q *Queue) Write(dst Buffer, data []byte) error {
	var sent [2]*Event // the last copy out of each half of the staging buffer
	for i := range q.stage(dst, data) {
		half, host, device := q.chunk(i, dst, data)
		if q.await(sent[i%2]) {
			parallelCopy(half.Bytes(), host)
			q.Copy(device, half)
			sent[i%2] = q.Mark()
		}
	}
	q.await(sent[0])
	q.await(sent[1])
	return q.Finish()
}

// Read fills data from the start of src, after the queue's earlier commands, and
// finishes the queue.
func (q *Queue) Read(data []byte, src Buffer) error {
	chunks := q.stage(src, data)
	fetch := func(i int) *Event {
		if i >= chunks {
			return nil
		}
		half, _, device := q.chunk(i, src, data)
		q.Copy(half, device)
		return q.Mark()
	}
	next := fetch(0)
	for i := range chunks {
		arrived := next
		next = fetch(i + 1)
		if half, host, _ := q.chunk(i, src, data); q.await(arrived) {
			parallelCopy(host, half.Bytes())
		}
	}
	return q.Finish()
}

// stage readies the staging buffer for a transfer, and returns its number of chunks.
func (q *Queue) stage(device Buffer, data []byte) int {
	size := wholeWords(len(data))
	if q.err == nil && size > device.size {
		q.err = fmt.Errorf("moving %d bytes, but the buffer has %d", size, device.size)
	}
	if q.err == nil && q.staging.size < min(size, 2*stagingChunk) {
		q.staging.Close()
		q.staging, q.err = q.device.NewHostBuffer(min(2*size, 2*stagingChunk))
	}
	// The staging memory is gone if the device has been closed.
	if q.do(func() error { return nil }); q.err != nil {
		return 0
	}
	return (size + stagingChunk - 1) / stagingChunk
}

// chunk returns part i of a transfer in the staging buffer, the host and the device.
func (q *Queue) chunk(i int, device Buffer, data []byte) (half Buffer, host []byte, part Buffer) {
	from := i * stagingChunk
	host = data[from:min(from+stagingChunk, len(data))]
	size, start := wholeWords(len(host)), i%2*stagingChunk
	return q.staging.Slice(start, start+size), host, device.Slice(from, from+size)
}

// await waits for an event, if there is one, closes it, and reports whether the
// queue is still sound.
func (q *Queue) await(e *Event) bool {
	if e != nil && q.err == nil {
		q.err = e.Wait()
	}
	e.Close()
	return q.err == nil
}
