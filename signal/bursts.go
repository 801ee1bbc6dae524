package signal

import (
	"cmp"
	"math"
	"slices"
)

const (
	mostBursts = 500 // of one channel; the strongest are kept
	rowSeeds   = 6   // places to start looking from, at any one time

	levels = 4 // of a seed's size each way: 1, 4, 16 and 64 cells

	// leastScore is the least mean score of a burst, where noise has at most 1.
	leastScore = 3
)

// A patch is a rectangle of a grid.
type patch struct {
	time, band span
	power      float64 // the mean, or for a burst the greatest
}

// A burstSearch looks through one channel of a grid.
//
// A cell is the greatest of n powers, which for noise are exponential. So its
// score, the power over the noise's mean less ln n, passes s at most once in eˢ.
type burstSearch struct {
	grid    *grid
	channel int
	stride  int               // columns from one that counts to the next, where segments overlap closely
	columns [][]float32       // those that count
	usual   []float32         // each cell's median over time
	scale   []float32         // from its power to its score
	worth   [levels][]float32 // from a group's total score to the least mean power behind it
	lnN     float32
	doubt   float64 // what the bar is raised by, as the medians are estimates
	sigmas  float64
}

func newBurstSearch(g *grid, channel int) *burstSearch {
	s := &burstSearch{grid: g, channel: channel, stride: max(1, g.job.Size/2/(g.each*g.job.Hop))}
	for c := 0; c < len(g.columns); c += s.stride {
		s.columns = append(s.columns, g.of(g.columns[c], channel))
	}
	n := float64(g.each*g.group) * min(1, 2*float64(g.job.Hop)/float64(g.job.Size))
	n = max(n, 1)
	s.lnN = float32(math.Log(n))

	sample := make([][]float32, min(len(s.columns), 101))
	for i := range sample {
		sample[i] = s.columns[(2*i+1)*len(s.columns)/(2*len(sample))]
	}
	s.usual, s.scale = make([]float32, g.cells), make([]float32, g.cells)
	eachColumn(sample, func(cell int, squares []float64) { s.usual[cell] = float32(math.Sqrt(medianOf(squares))) })
	var strongest float32
	for _, column := range s.columns {
		strongest = greatest(strongest, column)
	}
	median := float32(-math.Log(1 - math.Pow(0.5, 1/n))) // of the greatest of n, over the mean of one
	for cell := range s.usual {
		// Rounding makes patterns far below the strongest signal.
		s.usual[cell] = max(s.usual[cell], strongest*1e-10, 1e-30)
		s.scale[cell] = median / s.usual[cell]
		// Noise is wilder in the last bin, which has no imaginary part, and around DC, where it drifts.
		if bin := g.first + cell*g.group; 2*bin == g.job.Size || math.Abs(float64(bin)) < g.taper.lobe() {
			s.scale[cell] /= 3
		}
	}
	for level := range s.worth {
		for group := range slices.Chunk(s.scale, 1<<(2*level)) {
			s.worth[level] = append(s.worth[level], 1/slices.Max(group)/float32(len(group)))
		}
	}
	trials := 2 * float64(len(s.columns)*g.cells)
	u := 2 * math.Log(trials/falseAlarms) / float64(len(sample)) * math.Ln2 / float64(median)
	s.doubt, s.sigmas = 1.1*math.Expm1(u)/u, deviate(trials)
	return s
}

// score returns a cell's score from its power and its scale.
func score(power, scale, lnN float32) float32 {
	// As bits, a negative number is a negative integer.
	return math.Float32frombits(uint32(max(int32(math.Float32bits(power*scale-lnN)), 0)))
}

// mean returns the mean score of a rectangle.
func (s *burstSearch) mean(time, band span) float64 {
	sum, scale, lnN := 0.0, s.scale[band.from:band.to], s.lnN
	for c := time.from; c < time.to; c++ {
		var part float32
		for i, v := range s.columns[c][band.from:][:len(scale)] {
			part += score(v, scale[i], lnN)
		}
		sum += float64(part)
	}
	return sum / float64((time.to-time.from)*len(scale))
}

// seeds returns the rectangles, of several sizes, that score too high for noise,
// strongest first.
func (s *burstSearch) seeds() []patch {
	var bars [levels][levels]float32
	for t := range levels {
		for f := range levels {
			columns, cells := float64(int(1)<<(2*t)), float64(int(1)<<(2*f))
			ratio := noiseRatio(columns*max(1, cells/2), 1e9, s.sigmas) * s.doubt
			bars[t][f] = float32(columns * cells * max(ratio, leastScore, float64(s.lnN)))
		}
	}
	seeds := make([]patch, 0, len(s.columns))
	var sums [levels + 1][]float32 // of the scores over the last 1, 4, 16 and 64 columns
	for t := range sums {
		sums[t] = make([]float32, s.grid.cells)
	}
	scratch := make([]float32, s.grid.cells)
	for c, column := range s.columns {
		scores, scale, lnN := sums[0], s.scale[:len(sums[0])], s.lnN
		for i, v := range column[:len(scores)] {
			scores[i] = score(v, scale[i], lnN)
		}
		for t := 0; t < levels && (c+1)%(1<<(2*t)) == 0; t++ {
			seeds = s.scanRow(seeds, sums[t], scratch, bars[t][:], span{c + 1 - 1<<(2*t), c + 1})
			longer := sums[t+1][:len(sums[t])]
			for i, v := range sums[t] {
				longer[i] += v
			}
			clear(sums[t])
		}
	}
	slices.SortFunc(seeds, byPower)
	return seeds
}

// scanRow adds the strongest local maxima that pass the bar for their width, in ever
// wider groups of a row's sums.
func (s *burstSearch) scanRow(seeds []patch, sums, scratch, bars []float32, time span) []patch {
	best := make([]patch, 0, rowSeeds+1) // strongest first
	perColumn := 1 / float64(time.to-time.from)
	for level, bar := range bars {
		for i, v := range sums {
			if v <= bar || v < sums[max(i-1, 0)] || v < sums[min(i+1, len(sums)-1)] {
				continue
			}
			seed := patch{time, span{i << (2 * level), (i + 1) << (2 * level)}, float64(v*s.worth[level][i]) * perColumn}
			if len(best) == rowSeeds && seed.power <= best[rowSeeds-1].power ||
				slices.ContainsFunc(best, func(p patch) bool { return p.power >= seed.power && p.explains(seed) }) {
				continue
			}
			at, _ := slices.BinarySearchFunc(best, seed, byPower)
			best = slices.Insert(best, at, seed)
			best = best[:min(len(best), rowSeeds)]
		}
		wider := scratch[:len(sums)/4]
		for i := range wider {
			four := sums[4*i : 4*i+4]
			wider[i] = four[0] + four[1] + four[2] + four[3]
		}
		sums = wider
	}
	return append(seeds, best...)
}

func byPower(a, b patch) int { return cmp.Compare(b.power, a.power) }

// grow widens a seed for as long as that gains more than it loses.
func (s *burstSearch) grow(p patch) patch {
	mean := s.mean(p.time, p.band)
	bar, patience := max(mean/100, leastScore*0.8), 3.0
	if mean > 100 {
		patience = 0.9
	}
	for range 2 {
		before := p
		p.time = stretch(p.time, len(s.columns), patience, func(c int) float64 { return s.mean(span{c, c + 1}, p.band) / bar })
		p.band = stretch(p.band, s.grid.cells, patience, func(cell int) float64 { return s.mean(p.time, span{cell, cell + 1}) / bar })
		if p == before {
			break
		}
	}
	return p
}

// stretch moves each end of a span outwards over ratios above 1, and across dips
// that cost less than patience.
func stretch(s span, n int, patience float64, ratio func(int) float64) span {
	reach := func(start, step int) int {
		best, gain := start, 0.0
		for i := start + step; i >= 0 && i < n && gain > -patience; i += step {
			if gain += min(ratio(i), 4) - 1; gain > 0 {
				best, gain = i, 0
			}
		}
		return best
	}
	return span{reach(s.from, -1), reach(s.to-1, 1) + 1}
}

// apart returns how far two spans are from touching, or less than 0 if they overlap.
func (s span) apart(other span) int { return max(s.from-other.to, other.from-s.to) }

func (s span) union(other span) span { return span{min(s.from, other.from), max(s.to, other.to)} }

// explains reports whether a seed is part of a patch, or the splatter of its edges.
func (p patch) explains(seed patch) bool {
	if p.time.apart(seed.time) > 1 {
		return false
	}
	d, half := float64(p.band.apart(seed.band)), float64(p.band.to-p.band.from)/2
	return d < 2 || seed.power < p.power*(2/(d*d)+0.03*half*half/((d+half)*(d+half)))
}

// touches reports whether two patches are pieces of one burst. Between the pieces
// of a sweep lie the margins that each explains; between pulses there may be less.
func (p patch) touches(other patch) bool {
	moved := max(p.band.from+p.band.to-other.band.from-other.band.to, other.band.from+other.band.to-p.band.from-p.band.to) > 2
	time, band := p.time.apart(other.time), p.band.apart(other.band)
	if moved && time >= 0 {
		return time <= 4 && band <= max(4, min(p.band.to-p.band.from, other.band.to-other.band.from))
	}
	return time <= 2 && band <= 2
}

// patches returns the bursts, strongest first. Pieces that touch, as those of a
// sweep do, make one burst.
func (s *burstSearch) patches() []patch {
	var pieces, bursts []patch
	var owners []int
	for _, seed := range s.seeds() {
		if slices.ContainsFunc(pieces, func(p patch) bool { return p.explains(seed) }) {
			continue
		}
		piece, owner := s.grow(seed), -1
		for i, other := range pieces {
			if !other.touches(piece) || owners[i] == owner {
				continue
			}
			if owner < 0 {
				owner = owners[i]
				continue
			}
			keep, drop := min(owner, owners[i]), max(owner, owners[i])
			bursts[keep].absorb(bursts[drop])
			bursts[drop].power, owner = -1, keep
			for j := range owners {
				if owners[j] == drop {
					owners[j] = keep
				}
			}
		}
		if owner < 0 {
			owner, bursts = len(bursts), append(bursts, piece)
		}
		bursts[owner].absorb(piece)
		if pieces, owners = append(pieces, piece), append(owners, owner); len(bursts) == mostBursts || len(pieces) == 4*mostBursts {
			break
		}
	}
	return slices.DeleteFunc(bursts, func(p patch) bool { return p.power <= 0 })
}

// absorb widens a burst by a piece of it, unless that is a faint fringe.
func (p *patch) absorb(piece patch) {
	if piece.power > p.power/100 {
		p.time, p.band = p.time.union(piece.time), p.band.union(piece.band)
	}
}
