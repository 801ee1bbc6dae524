package gpu

import (
	"runtime"
	"sync"
)

// parallelCopy is copy on several cores. One core moves a fraction of what the bus
// to a GPU can.
func parallelCopy(dst, src []byte) {
	const leastShare, mostCores = 1 << 20, 8
	n := min(len(dst), len(src))
	cores := min(n/leastShare, mostCores)
	if cores <= 1 {
		copy(dst, src)
		return
	}
	share := ceilDiv(n, min(cores, runtime.GOMAXPROCS(0), runtime.NumCPU()))
	var group sync.WaitGroup
	for from := share; from < n; from += share {
		group.Go(func() { copy(dst[from:min(from+share, n)], src[from:]) })
	}
	copy(dst[:share], src)
	group.Wait()
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
