package signal

import (
	"sync"
	"sync/atomic"

	"github.com/spectrum/spectrum/internal/cores"
)

// inParallel calls work for 0 to n-1, on several cores if each call has enough
// values to go through.
func inParallel(n, values int, work func(i int)) {
	workers := min(n, cores.Count())
	if workers < 2 || values < 1<<15 {
		for i := range n {
			work(i)
		}
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	group.Wait()
}
