package learn

import (
	"context"
	"fmt"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/shaders"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
)

func fastPages(choices) []page {
	at := func(latest int, text, try string) func(*scene) step {
		return func(s *scene) step { return designStep(s, latest, text, try) }
	}
	return []page{
		{"A launch for each stage", at(0, "The job: the ten-stage FFT of many blocks of 1,024 samples, and the sum of their spectra. A GPU calculates far faster than it fetches, "+
			"and here *every launch* (a box) hauls all the data up from memory and back down.",
			"*space* to follow the data, and ↑↓ for more or fewer blocks.")},
		{"Stockham, on the chip", at(1, "A block fits in one *threadgroup's memory*, on the chip. So fetch it once, and do all ten stages there with barriers ┇ between. "+
			"*Stockham's* form of the FFT sorts the rows as it goes, which saves the bit reversal too.",
			"↑↓ for more or fewer blocks. The arithmetic is the same: what changed?")},
		{"The fused kernel", at(2, "Stockham stored the spectra only to read them again. A *fused* kernel adds them up while they are on the chip, "+
			"and does several stages between barriers. It reads each sample once. This is the kernel behind the Spectrum view.",
			"↓ to a single block. Does fusing matter as much there?")},
	}
}

// A design is one way to do the lesson's job, as a list of launches.
type design struct {
	name     string
	launches []string // what each does on the chip
	note     string
}

func designs() []design {
	textbook := []string{"rev"}
	for stage := range log2(signal.AttemptSize) {
		textbook = append(textbook, fmt.Sprint(stage+1))
	}
	const stages = "1 ┇ 2 ┇ 3 ┇ 4 ┇ 5 ┇ 6 ┇ 7 ┇ 8 ┇ 9 ┇ 10"
	return []design{
		{"launch per stage", append(textbook, "sum"), ""},
		{"Stockham", []string{stages, "sum"}, ""},
		{"fused", []string{"all ten stages, then the sum"}, ""},
	}
}

// trips returns how often the data crosses between memory and chip. Every launch
// reads it, and all but the last write it back. Twiddles and totals are left out.
func (d design) trips() int { return 2*len(d.launches) - 1 }

// timedDesign measures a design on a batch of blocks.
func (s *scene) timedDesign(m machine, which, blocks int) (signal.Timing, bool) {
	return s.timed(fmt.Sprint("design ", which), blocks, func(ctx context.Context, sizes []int) ([]signal.Point, error) {
		if which == len(designs())-1 {
			return signal.SweepBatch(ctx, choose(m.gpu != nil, m.gpu, m.cpu), signal.AttemptSize, sizes)
		}
		frames := each(noise(blocks*signal.AttemptSize), single)
		return signal.SweepFunc(ctx, sizes, func(int) (func() (signal.Timing, error), error) {
			return func() (signal.Timing, error) {
				_, timing, err := m.teacher.Attempt(ctx, signal.Design(which), frames)
				return timing, err
			}, nil
		})
	})
}

func designStep(s *scene, latest int, words, try string) step {
	m, ok := s.backends()
	if !ok {
		return step{}
	}
	// A GPU streams a larger batch than 1,024 blocks in pieces, each with its own launches.
	sizes := choose(m.fast(), 6, 5)
	blocks := 1 << (2 * s.amount("blocks", sizes, sizes-1))
	all := designs()[:latest+1]
	measures := []measure{
		{name: choose(m.gpu != nil, "launches", "passes"), format: count, notes: make([]string, len(all))},
		{name: "bytes moved", format: func(v float64) string { return text.SI(v, 3, "B") }},
		{name: choose(m.gpu != nil, m.gpuName(), "CPU") + " time", format: seconds},
	}
	for i, d := range all {
		t, ok := s.timedDesign(m, i, blocks)
		// The first two designs leave their partial totals to the CPU. The fused one
		// adds its own on the GPU, in launches that touch no sample.
		if small := t.Launches - len(d.launches); m.gpu != nil && small > 0 {
			measures[0].notes[i] = fmt.Sprintf(" + %d small", small)
			all[i].note = "; " + plural(small, "small launch adds", "small launches add") + " up the groups' totals"
		}
		for at, v := range []float64{float64(len(d.launches)), float64(8 * d.trips() * blocks * signal.AttemptSize), known(t.Kernel, ok)} {
			measures[at].values = append(measures[at].values, v)
		}
	}
	moved := s.revealed(all[latest].trips())
	more := "Bytes are counted from the design: 8 for each sample on each trip, and none for twiddles or totals. " +
		choose(m.gpu != nil, "Times are the kernels' own, and leave out the upload.", "Here loops stand in for launches, and the CPU's cache for the chip.")
	from := m.measured()
	if m.gpu == nil && latest == len(designs())-1 {
		from.text = m.absent + ": CPU times, and only the fused code is tuned for it"
	}
	return step{text: words, more: more, try: try, origin: from, draw: func(c plot.Canvas) {
		pitch := choose(c.H >= 32, 2, 1)
		top, table := c.SplitTop(c.H - 3*pitch - 2)
		drawMeasures(middle(table, 100, table.H), plural(blocks, "block", "blocks"), all, measures, pitch)
		if latest == 1 && c.W >= 130 {
			top = besideListing(top, signal.Stage{Kernel: "stockham_shared", Source: shaders.Listing("stockham_shared")}, nil)
		}
		// The earlier designs stay in view while there is room.
		first := max(len(all)-max(top.H/trafficHeight, 1), 0)
		top = middle(top, 100, (len(all)-first)*trafficHeight)
		for i := first; i < len(all); i++ {
			all[i].drawTraffic(top.Sub(0, (i-first)*trafficHeight, top.W, trafficHeight), i, choose(i == latest, moved, all[i].trips()))
		}
	}}
}

func drawMeasures(c plot.Canvas, job string, all []design, measures []measure, pitch int) {
	const names = 18
	th := c.Theme
	c.Text(0, 0, job, th.Marker)
	for i, d := range all {
		c.Text(0, (i+1)*pitch, d.name, th.Series(i))
	}
	x := names
	for i, m := range measures {
		width := (c.W - names) * []int{27, 34, 39}[i] / 100
		c.Text(x, 0, m.name, th.Title)
		m.draw(c.Sub(x, pitch, width-2, c.H), pitch, th.Series)
		x += width
	}
}

const trafficHeight = 8

// drawTraffic draws launches as boxes on the chip, and the first so many of the
// data's trips between them and memory.
func (d design) drawTraffic(c plot.Canvas, colour, moved int) {
	const names, reach = 7, 2
	th := c.Theme
	c.Spans(0, 0, span(d.name, th.Series(colour).Strong()), span(": the data makes "+plural(d.trips(), "trip", "trips")+d.note, th.Dim))
	c.Text(0, 2, "chip", th.Dim)
	c.Text(0, 4+reach, "memory", th.Dim)
	_, c = c.SplitLeft(names)
	c.Sub(0, 4+reach, c.W, 1).Fill('▒', th.Border)
	c.Centre(4+reach, span(" large, but far away and slow ", th.Dim))
	total := 0
	for _, work := range d.launches {
		total += max(plot.Width(work), 3) + 2
	}
	spare := max(c.W-total, 0) / len(d.launches)
	x := max(c.W-total-spare*len(d.launches), 0) / 2
	for i, work := range d.launches {
		width := max(plot.Width(work), 3) + 2 + spare
		box := c.Sub(x, 1, width-min(spare, 1), 3)
		box.Box("").Centre(0, span(work, choose(moved > 2*i, th.Text, th.Border)))
		for trip := 2 * i; trip < min(2*i+2, d.trips()); trip++ {
			style := choose(trip < moved, th.Series(colour), th.Grid)
			column := c.Sub(x+choose(trip%2 == 0, 1, box.W-2), 4, 1, reach)
			column.Fill('┃', style)
			column.Set(0, trip%2*(reach-1), choose(trip%2 == 0, '▲', '▼'), style)
		}
		x += width
	}
}
