//go:build !linux

package main

import "math"

// memoryLimit is none on systems that grow their swap as needed.
func memoryLimit() uint64 { return math.MaxUint64 }
