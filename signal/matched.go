package signal

import (
	"cmp"
	"math"
)

// Matched returns settings for each source that give them all one window and one
// resolution bandwidth, so that their noise can be compared by [Difference].
// Unless s has a size, segments are short enough to average the noise smooth.
func (s Settings) Matched(sources ...Source) []Settings {
	const longest, shortest, segments = 16384, 64, 16
	s.Window, s.Peaks = cmp.Or(s.Window, Hann), NoPeaks
	seconds := math.Inf(1)
	for _, src := range sources {
		info := src.Info()
		rate, size := cmp.Or(info.Rate, 1), float64(longest)
		if info.Frames != UnknownLength {
			part := s.Time.within(Range{0, float64(info.Frames) / rate})
			frames := max(2, math.Round((part.To-part.From)*rate))
			size = min(size, frames, max(shortest, math.Exp2(math.Floor(math.Log2(frames/segments)))))
		}
		seconds = min(seconds, size/rate)
	}
	matched := make([]Settings, len(sources))
	for i, src := range sources {
		matched[i] = s
		matched[i].Size = cmp.Or(s.Size, max(2, int(math.Round(seconds*cmp.Or(src.Info().Rate, 1)))))
	}
	return matched
}
