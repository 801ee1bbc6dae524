package cpu

import (
	"sync"
	"sync/atomic"
)

// A crew shares numbered tasks among a fixed number of workers. Running it
// allocates nothing. It runs one job at a time.
type crew struct {
	task    func(worker, i int)
	tasks   int
	next    atomic.Int64
	helpers []func()
	done    sync.WaitGroup
}

func newCrew(workers int) *crew {
	c := &crew{}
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
	c.task, c.tasks = task, tasks
	c.next.Store(0)
	for _, helper := range c.helpers[:max(0, min(len(c.helpers), tasks-1))] {
		c.done.Add(1)
		go helper()
	}
	c.work(0)
	c.done.Wait()
}

func (c *crew) work(worker int) {
	for i := int(c.next.Add(1)); i <= c.tasks; i = int(c.next.Add(1)) {
		c.task(worker, i-1)
	}
}

// parallel calls task for each i below tasks, on up to workers goroutines, and waits.
func parallel(workers, tasks int, task func(worker, i int)) {
	newCrew(min(workers, tasks)).run(tasks, task)
}
