package signal

import (
	"math"
	"slices"
)

// A contour is a spectrum's level in decibels over equal slices of frequency.
// Each is the median of its bins, which is blind to tones.
type contour []float64

func (c contour) around(from, to int) float64 {
	return medianOf(slices.Clone(c[max(from, 0):min(to, len(c))]))
}

// bandEdge returns the frequency above which a channel's spectrum is gone for good,
// or else the top of the band.
func (p *periodogram) bandEdge(c *channelPower, band Range) (hz float64, limited bool) {
	first, last := p.bins(band)
	first = max(first, min(0, last))
	width := max((last-first)/512, 8*p.Pad)
	levels, scratch := make(contour, (last-first)/width), make([]float64, width)
	for i := range levels {
		for j := range scratch {
			scratch[j] = c.power[p.index(first+i*width+j)]
		}
		levels[i] = decibels(medianOf(scratch))
	}
	if len(levels) >= 16 {
		for _, find := range []func() (int, bool){levels.cliff, levels.shore} {
			if edge, ok := find(); ok {
				return float64(first+edge*width) * p.step(), true
			}
		}
	}
	return float64(last) * p.step(), false
}

// cliff returns the highest slice at which the level drops steeply, as behind a
// filter, most of the way to where it ends.
func (c contour) cliff() (edge int, ok bool) {
	const (
		drop    = 15  // decibels that make a cliff
		plateau = 8   // slices below it that give its height
		deepest = 100 // decibels under the loudest slice that a plateau may lie
	)
	slope := max(len(c)/32, 2) // slices that a cliff may take
	loudest, end := slices.Max(c), c.around(len(c)-plateau, len(c))
	best, height, top, beyond := -1, 0.0, 0.0, math.Inf(-1)
	for i := len(c) - slope - 2; i >= plateau; i-- {
		beyond = max(beyond, c.around(i+slope-1, i+slope+plateau))
		level := c.around(i-plateau, i)
		fall := level - beyond
		if fall > max(drop, height, beyond-end) && level > loudest-deepest && c.around(i-3*plateau, i) > level-drop {
			best, height, top = i, fall, level
		} else if best >= 0 && (fall < drop || best-i > slope) {
			break
		}
	}
	if best < 0 {
		return 0, false
	}
	edge = best + slope
	for edge > best-plateau && c.around(edge-2, edge+1) < top-min(10, height/2) {
		edge--
	}
	return edge, true
}

// shore returns the slice at which a broad, strong signal sinks into a level floor.
func (c contour) shore() (edge int, ok bool) {
	const strong, above, level = 30, 4, 1 // decibels
	tenth := len(c) / 10
	floor := c.around(len(c)-tenth, len(c))
	if math.Abs(c.around(len(c)-2*tenth, len(c)-tenth)-floor) > level || floor < slices.Max(c)-150 ||
		nth(slices.Clone(c), len(c)-1-tenth) < floor+strong {
		return 0, false
	}
	for edge = len(c) - 2*tenth; edge > 0 && c.around(edge-4, edge+3) < floor+above; {
		edge--
	}
	return edge, edge > 0
}
