package input

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
)

// Copying a cached file is bound by one core's speed, so a large read is shared
// out in pieces.
const (
	pieceBytes = 512 << 10
	mostCores  = 16
)

// parallel is a file whose large reads use several cores.
type parallel struct{ io.ReaderAt }

func (f parallel) ReadAt(p []byte, offset int64) (int, error) {
	pieces := (len(p) + pieceBytes - 1) / pieceBytes
	if pieces < 8 {
		return f.ReaderAt.ReadAt(p, offset)
	}
	counts, errs := make([]int, pieces), make([]error, pieces)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < pieces; i = int(next.Add(1)) - 1 {
			start := i * pieceBytes
			counts[i], errs[i] = f.ReaderAt.ReadAt(p[start:min(start+pieceBytes, len(p))], offset+int64(start))
		}
	}
	var group sync.WaitGroup
	for range min(pieces, mostCores, runtime.GOMAXPROCS(0), runtime.NumCPU()) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	for i, err := range errs {
		if err != nil {
			return i*pieceBytes + counts[i], err
		}
	}
	return len(p), nil
}
