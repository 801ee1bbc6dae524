package gpu

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/spectrum/spectrum/signal"
)

func searchProgram(info DeviceInfo) Program {
	return Program{File: "row_search.h", Entry: "row_search", Threads: groupSize(info), Defines: Defines{"MAX_PHRASE": signal.MaxPhrase}}
}

// searchParams mirrors the struct in row_search.h.
type searchParams struct {
	rows, width, length uint32
	phrase              [signal.MaxPhrase]byte
}

// rowTable is a table in device memory. It has a queue of its own, so that a
// keystroke does not wait behind tensor work.
type rowTable struct {
	rows, width int
	kernel      *Kernel
	text, marks Buffer
	results     [signal.MaxSearches]Buffer // host buffers

	mu    sync.Mutex
	queue *Queue
}

func (e *engine) LoadRows(table signal.TextTable) (signal.RowTable, signal.Timing, error) {
	if max(table.Rows(), table.Width) > math.MaxInt32 {
		return nil, signal.Timing{}, fmt.Errorf("a table has at most %d rows and columns", math.MaxInt32)
	}
	start := time.Now()
	t := &rowTable{rows: table.Rows(), width: table.Width}
	err := t.allocate(e.device)
	timing := signal.Timing{Backend: e.device.info.Driver, Setup: time.Since(start)}
	if err == nil {
		err = t.queue.Write(t.text, table.Text)
		timing.Upload = time.Since(start) - timing.Setup
	}
	if err != nil {
		t.Close()
		return nil, timing, err
	}
	return t, timing, nil
}

func (t *rowTable) allocate(d *Device) (err error) {
	if t.kernel, err = compileFitting(d, searchProgram); err != nil {
		return err
	}
	if t.text, err = d.NewBuffer(t.rows * t.width); err != nil {
		return err
	}
	if t.marks, err = d.NewBuffer(t.rows); err != nil {
		return err
	}
	for slot := range t.results {
		if t.results[slot], err = d.NewHostBuffer(t.rows); err != nil {
			return err
		}
	}
	t.queue, err = d.NewQueue()
	return err
}

func (t *rowTable) Submit(slot int, phrase []byte) func() ([]byte, signal.Timing, error) {
	p := searchParams{rows: uint32(t.rows), width: uint32(t.width), length: uint32(len(phrase))}
	copy(p.phrase[:], phrase)

	t.mu.Lock()
	defer t.mu.Unlock()
	started := t.queue.Mark()
	t.queue.Launch(t.kernel, t.kernel.Groups(t.rows), Params(&p), t.text, t.marks)
	searched := t.queue.Mark()
	t.queue.Copy(t.results[slot], t.marks)
	copied := t.queue.Mark()

	return func() ([]byte, signal.Timing, error) {
		defer started.Close()
		defer searched.Close()
		defer copied.Close()
		if err := copied.Wait(); err != nil {
			return nil, signal.Timing{}, t.recover(err)
		}
		timing := signal.Timing{Kernel: searched.Since(started), Download: copied.Since(searched), Launches: 1}
		return t.results[slot].Bytes()[:t.rows], timing, nil
	}
}

// recover clears the queue's failure, so that later searches can run.
func (t *rowTable) recover(failure error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.queue.Finish(); err != nil && !errors.Is(failure, err) {
		return errors.Join(failure, err)
	}
	return failure
}

func (t *rowTable) Close() {
	if t.queue != nil {
		t.queue.Close()
	}
	for _, b := range append(t.results[:], t.text, t.marks) {
		b.Close()
	}
}
