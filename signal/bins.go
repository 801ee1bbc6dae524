package signal

import (
	"slices"
	"sort"
)

// StrongestBins returns up to n local maxima of the magnitudes of a raw
// transform, strongest first. It leaves out what is only float32's rounding, and
// lists a bin before its mirror image.
func StrongestBins(magnitudes []float64, n int) []int {
	const rounding = 1e-6
	if len(magnitudes) == 0 || n < 1 {
		return nil
	}
	slack, last := slices.Max(magnitudes)*rounding, len(magnitudes)-1
	var bins []int
	for k, m := range magnitudes {
		before, after := magnitudes[max(k-1, 0)], magnitudes[min(k+1, last)]
		if m <= slack || k > 0 && m <= before+slack || m < after-slack {
			continue
		}
		if rank := sort.Search(len(bins), func(i int) bool { return m > magnitudes[bins[i]]+slack }); rank < n {
			bins = slices.Insert(bins[:min(len(bins), n-1)], rank, k)
		}
	}
	return bins
}

// BinHz returns the frequency of bin k of an n-point transform. The upper half
// of the bins are the negative frequencies. With a rate of 0 it is in cycles per sample.
func BinHz(k, n int, rate float64) float64 {
	if rate == 0 {
		rate = 1
	}
	if 2*k > n {
		k -= n
	}
	return float64(k) * rate / float64(n)
}
