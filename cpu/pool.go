package cpu

import (
	"sync"
	"sync/atomic"
)

// A pool lends out workspaces. It keeps one for good, so that a single caller
// never allocates; those that concurrent callers need may be collected.
type pool[T any] struct {
	own   *T
	busy  atomic.Bool
	extra sync.Pool
}

func newPool[T any](create func() *T) *pool[T] {
	return &pool[T]{own: create(), extra: sync.Pool{New: func() any { return create() }}}
}

func (p *pool[T]) get() *T {
	if p.busy.CompareAndSwap(false, true) {
		return p.own
	}
	return p.extra.Get().(*T)
}

func (p *pool[T]) put(w *T) {
	if w == p.own {
		p.busy.Store(false)
	} else {
		p.extra.Put(w)
	}
}
