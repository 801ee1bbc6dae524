package cpu

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal/tensor"
)

// engine runs tensor jobs on all cores, and finishes each before it returns.
type engine struct {
	single typedEngine[float32, float64]
	double typedEngine[float64, float64]
	whole  typedEngine[int32, int64]
}

// A typedEngine runs the jobs of element type T, whose sums it keeps in W.
type typedEngine[T tensor.Element, W float64 | int64] struct {
	kernels tensorKernels[T]
	maps    recycler[mapping[T]]
	reduces recycler[reduction[T, W]]
	gemms   recycler[multiplication[T]]
}

// primitives is a typedEngine of any type.
type primitives interface {
	runMap(tensor.MapJob)
	runReduce(tensor.ReduceJob)
	runPick(tensor.PickJob) error
	runProduct(tensor.ProductJob)
}

func newEngine() tensor.Engine {
	e := new(engine)
	e.single.kernels = plainKernels[float32]()
	e.double.kernels = plainKernels[float64]()
	e.whole.kernels = plainKernels[int32]()
	return e
}

func (e *engine) of(typ tensor.Type) primitives {
	switch typ {
	case tensor.Float32:
		return &e.single
	case tensor.Int32:
		return &e.whole
	}
	return &e.double
}

func (e *engine) Double() bool { return true }
func (e *engine) Sync() error  { return nil }

func (e *engine) Alloc(size int) (tensor.Buffer, error) {
	return e.Wrap(raw.Bytes(make([]float64, (size+7)/8))[:size])
}

func (e *engine) Wrap(data []byte) (tensor.Buffer, error) {
	return &tensor.HostBuffer{Bytes: data}, nil
}

func (e *engine) Map(job tensor.MapJob) error {
	e.of(job.Dst.Type).runMap(job)
	return nil
}

func (e *engine) Reduce(job tensor.ReduceJob) error {
	e.of(job.Dst.Type).runReduce(job)
	return nil
}

func (e *engine) Pick(job tensor.PickJob) error { return e.of(job.Wide.Type).runPick(job) }

func (e *engine) Product(job tensor.ProductJob) error {
	e.of(job.Dst.Type).runProduct(job)
	return nil
}

// memoryOf returns the whole buffer of an operand.
func memoryOf[T tensor.Element](o *tensor.Operand) []T {
	return raw.As[T](o.Buffer.(*tensor.HostBuffer).Bytes)
}

// elementsOf returns the memory of a dense operand, from its first element on.
func elementsOf[T tensor.Element](o *tensor.Operand) []T { return memoryOf[T](o)[o.Offset:] }

// A recycler keeps the working memory of finished jobs for later ones.
type recycler[S any] struct{ pool sync.Pool }

func (r *recycler[S]) get() *S {
	if s, ok := r.pool.Get().(*S); ok {
		return s
	}
	return new(S)
}

func (r *recycler[S]) put(s *S) { r.pool.Put(s) }

// A divisible job is made of pieces that can run at once, on numbered workers.
type divisible interface{ runPieces(worker, lo, hi int) }

// spread runs a job's pieces, grain at a time.
func spread(job divisible, pieces, grain int) {
	workers := min(runtime.GOMAXPROCS(0), pieces/grain)
	if workers <= 1 {
		job.runPieces(0, 0, pieces)
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for lo := int(next.Add(int64(grain))) - grain; lo < pieces; lo = int(next.Add(int64(grain))) - grain {
				job.runPieces(worker, lo, min(lo+grain, pieces))
			}
		})
	}
	group.Wait()
}

// perWorker is one S for each worker, made when that worker first needs it.
type perWorker[S any] []*S

func (p *perWorker[S]) reserve() {
	for len(*p) < runtime.GOMAXPROCS(0) {
		*p = append(*p, nil)
	}
}

func (p perWorker[S]) of(worker int) *S {
	if p[worker] == nil {
		p[worker] = new(S)
	}
	return p[worker]
}

func piecesOf(n, size int) int { return (n + size - 1) / size }
