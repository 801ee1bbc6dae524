// Package tensor runs array operations on the CPU or a GPU.
package tensor

// An Engine is the few primitives that a backend provides.
type Engine interface {
	// Sync waits for all submitted work.
	Sync() error
}
