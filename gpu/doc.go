// Package gpu computes on a GPU through Metal, CUDA or OpenCL.
//
// Its Backend plans transforms, power spectra and tensor operations, once for
// all three drivers. Beneath it lies [Device], which also runs your own kernels:
// [Device.Compile] a [Program], allocate each [Buffer], and launch on a [Queue].
// docs/kernels.md describes the language.
package gpu
