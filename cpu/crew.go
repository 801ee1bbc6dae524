package cpu

import (
	"sync"
	"sync/atomic"
)

// A crew shares numbered tasks among a fixed number of workers. Running it
// allocates nothing. It runs one job at a time.
//
// Each worker has a run of consecutive tasks, and helps with the others' when that
// is done. Neighbouring tasks touch neighbouring memory, which two cores would
// prefetch away from each other.
type crew struct {
	task    func(worker, i int)
	shares  []share
	helpers []func()
	done    sync.WaitGroup
}

// A share is the tasks that are left of one worker's run.
type share struct {
	next atomic.Int64
	end  int
	_    [2 * cacheLine]byte
}

func newCrew(workers int) *crew {
	c := &crew{shares: make([]share, max(1, workers))}
	for worker := 1; worker < workers; worker++ {
		c.helpers = append(c.helpers, func() {
			c.work(worker)
			c.done.Done()
		})
	}
	return c
}

// run calls task for each i below tasks, and waits. The caller is worker 0.
func (c *crew) run(tasks int, task func(worker, i int)) {
	workers := max(1, min(cap(c.shares), tasks))
	c.task, c.shares = task, c.shares[:workers]
	for i := range c.shares {
		c.shares[i].next.Store(int64(tasks * i / workers))
		c.shares[i].end = tasks * (i + 1) / workers
	}
	for _, helper := range c.helpers[:workers-1] {
		c.done.Add(1)
		go helper()
	}
	c.work(0)
	c.done.Wait()
}

func (c *crew) work(worker int) {
	for turn := range c.shares {
		s := &c.shares[(worker+turn)%len(c.shares)]
		for i := int(s.next.Add(1)); i <= s.end; i = int(s.next.Add(1)) {
			c.task(worker, i-1)
		}
	}
}

// parallel calls task for each i below tasks, on up to workers goroutines, and waits.
func parallel(workers, tasks int, task func(worker, i int)) {
	newCrew(min(workers, tasks)).run(tasks, task)
}
