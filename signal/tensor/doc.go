// Package tensor runs array operations on the CPU or a GPU.
//
// A [Tensor] is a strided view of memory that belongs to an [Engine], which
// each backend provides. Values cross to the host only in [Upload] and
// [Download]. Every operation is lowered here, once, onto the four primitives of
// an Engine: a strided map, a reduction, an indexed copy and a matrix product.
//
// Operations take their destination first and overwrite it. It may be one of
// the sources, or overlap them. Any tensor may be empty or non-contiguous.
// A wrong shape, type, axis or index is an error that names the operation.
//
// On a GPU an operation may return before it has run. Operations run in order,
// and Download and [Engine.Sync] wait for them. Goroutines may share an engine,
// and any tensor that none of them writes.
//
// Int32 arithmetic wraps, and its division rounds toward zero and gives 0 for a
// zero divisor. Functions such as [Exp] evaluate an int32 in float32. A float
// becomes an int32 by rounding toward zero and saturating; NaN becomes 0.
package tensor
