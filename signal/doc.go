// Package signal turns sampled signals into spectra, peaks and measurements.
//
// Samples flow one way, in blocks: a [Source] yields packed frames, a [Backend]
// turns them into power spectra, and this package calibrates those and reads
// figures from them. Nothing needs a whole recording in memory.
//
// Sources come from the packages file and gen, or from [FromSamples]. Backends
// come from the packages cpu and gpu.
package signal
