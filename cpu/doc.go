// Package cpu computes Fourier transforms and power spectra on the processor.
//
// [NewPlan] and [NewRealPlan] transform signals of any length in O(n log n) time,
// in float32 or float64. Their relative error is under 5e-7 and 2e-15. [New]
// returns the backend that package signal analyses with.
//
// The inner loops are generated assembly for AVX-512, AVX2 and NEON, chosen when
// the program runs. Other processors, and the build tag purego, get the same
// algorithms in plain Go. Nothing here needs cgo.
package cpu
