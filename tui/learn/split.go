package learn

import (
	"fmt"
	"slices"

	"github.com/spectrum/spectrum/internal/twin"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func splitPages(choices) []page {
	return []page{
		{"The direct sum", withTerms(directStep)},
		{"A table of roots", withTerms(rootsStep)},
		{"Evens and odds", withTerms(evenOddStep)},
		{"Split again", withTerms(treeStep)},
		{"Count it, and time it", costStep},
	}
}

// eight is the length of this lesson's DFT: the only one whose roots are all arrow characters.
const eight = 8

// rootArrow returns the direction of the m-th power of an eighth of a clockwise turn.
func rootArrow(m int) string { return string([]rune("→↘↓↙←↖↑↗")[m%eight]) }

// terms is the square of products that makes up a DFT.
type terms struct {
	x, sums []complex128
	split   bool // the even samples come first
	powers  bool // the arrows are written as powers of ω
}

func withTerms(build func(*scene, terms) step) func(*scene) step {
	return func(s *scene) step {
		x, name, ok := s.input(digits(eight), "the first digits of π")
		if !ok {
			return step{}
		}
		st := build(s, terms{x: x, sums: directSum(x)})
		st.origin.text = name + ", on the CPU"
		return st
	}
}

// draw shows the turn that sample j gets in bin k, and given room the sample too.
func (t terms) draw(c plot.Canvas, style func(j, k int) (theme.Style, bool)) {
	const names, sums = 3, 15
	th := c.Theme
	h := max(min((c.H-2)/eight, 3), 1)
	header := 1 + h
	w := max(min((c.W-names-sums-2)/eight, 2*h+4), 2)
	gap := choose(t.split, 2, 0)
	longest := slices.Max(each(t.x, func(v complex128) int { return len(number(v)) }))
	c = middle(c, names+eight*w+gap+sums, header+eight*h)
	for place := range eight {
		j := choose(t.split, 2*place%eight+2*place/eight, place)
		column := c.Sub(names+place*w+place/4*gap, 0, w, c.H)
		column.Centre(0, span(fmt.Sprint("x", j), th.Dim))
		if longest < w {
			column.Centre(1, span(number(t.x[j]), th.Title))
		}
		for k := range eight {
			cell, m := column.Sub(0, header+k*h, w, h), j*k%eight
			look, lit := style(j, k)
			term := choose(t.powers, power(m), rootArrow(m))
			if h > 1 && longest+3 < w {
				term = choose(t.powers, term+" "+rootArrow(m), number(t.x[j])+" "+term)
			}
			cell = cell.Sub(0, (h-1)/2, w, 1)
			cell.Centre(0, span(term, look))
			if lit {
				cell.Highlight()
			}
		}
	}
	for k := range eight {
		y := header + k*h + (h-1)/2
		c.Text(0, y, fmt.Sprint("X", k), th.Dim)
		c.Spans(names+eight*w+gap, y, span(" = ", th.Dim), span(number(t.sums[k]), th.Text))
	}
}

func directStep(s *scene, t terms) step {
	bin := s.row("bin", eight, 1)
	return step{
		text: "A whole DFT of 8 samples: each row is a bin, X, and each arrow is how it turns a sample, x. " +
			"The sum is a *complex number*: 3+2i ends 3 right and 2 up. Each turn is a *multiplication* with a sine and a cosine: 8 × 8 = 64 in all.",
		try: "↑↓ to pick a bin. How far does its arrow turn between samples?",
		draw: func(c plot.Canvas) {
			th := c.Theme
			top, bottom := c.SplitTop(c.H - 3)
			t.draw(top, func(_, k int) (theme.Style, bool) { return choose(k == bin, th.Marker.Strong(), th.Dim), k == bin })
			sum := []plot.Span{span(fmt.Sprint("X", bin), th.Title)}
			for j, v := range t.x {
				sum = append(sum, span(choose(j == 0, " = ", " + "), th.Dim), span(number(v), th.Text), span(rootArrow(j*bin), th.Marker))
			}
			if plot.SpansWidth(sum...) <= c.W {
				bottom.Centre(1, sum...)
			}
		},
	}
}

func rootsStep(s *scene, t terms) step {
	m, uses := s.amount("root", eight, 1), 0
	for i := range eight * eight {
		if i/eight*(i%eight)%eight == m {
			uses++
		}
	}
	t.powers = true
	return step{
		text: "Only 8 different arrows appear. They are the *roots of unity*: the powers of ω (omega), an eighth of a turn. " +
			"Look them up in a table, and 64 sines and cosines become 8. But all 64 multiplications remain.",
		try: fmt.Sprintf("↑↓ to pick a root. This one, %s, is used %d times.", power(m), uses),
		draw: func(c plot.Canvas) {
			th := c.Theme
			left, right := beside(c, max(c.W/4, 24))
			t.draw(left, func(j, k int) (theme.Style, bool) {
				return choose(j*k%eight == m, th.Marker.Strong(), th.Dim), j*k%eight == m
			})
			right = middle(right, right.W, right.W/2+1)
			p := unitPlane(titled(right, span(power(m)+" = "+number(twin.Root(m, eight)), th.Marker)), 1.3)
			p.circle(1, th.Border)
			p.arrow(0, twin.Root(m, eight), th.Marker)
			for i := range eight {
				p.label(1.28*twin.Root(i, eight), power(i), choose(i == m, th.Marker.Strong(), th.Text))
			}
		},
	}
}

func evenOddStep(s *scene, t terms) step {
	k := s.row("pair", eight/2, 1)
	var halves [2][]complex128
	for j, v := range t.x {
		halves[j%2] = append(halves[j%2], v)
	}
	even, odd := directSum(halves[0])[k], directSum(halves[1])[k]*twin.Root(k, eight)
	t.split = true
	return step{
		text: fmt.Sprintf("Put the even-numbered samples first, and compare rows X%d and X%d. On the *evens* their arrows are the same, and on the *odds* "+
			"opposite. So two half sums give both bins, by adding and by subtracting. Half the work has gone.", k, k+4),
		more: "The even half sum is a DFT of 4 samples, E. The odd one is another, O, turned by a power of ω. So *X[k] = E[k] + ωᵏ·O[k]* and *X[k+4] = E[k] − ωᵏ·O[k]*.",
		try:  "↑↓ to check that it holds for every pair of rows.",
		draw: func(c plot.Canvas) {
			th := c.Theme
			top, bottom := c.SplitTop(c.H - 3)
			t.draw(top, func(j, row int) (theme.Style, bool) {
				return choose(row%4 == k, th.Series(j%2).Strong(), th.Fade(j%2, 0.45)), row%4 == k
			})
			for i, sign := range []string{" + ", " − "} {
				middle(bottom, 66, 3).Spans(0, i, span(fmt.Sprint("X", k+4*i), th.Title), span(" = ", th.Dim),
					span("evens ("+number(even)+")", th.Series(0)), span(sign, th.Title),
					span("odds ("+number(odd)+")", th.Series(1)), span(" = ", th.Dim), span(number(t.sums[k+4*i]), th.Text))
			}
		},
	}
}

func treeStep(s *scene, _ terms) step {
	follow := s.amount("sample", eight, 3)
	return step{
		text: "Each half is itself a DFT, so split it too, down to single samples. Then join them back, level by level. " +
			"That is the *FFT*, the fast Fourier transform: 3 levels of 4 multiplications, 12 in place of 64, for the same answer.",
		try: "↑↓ to follow a sample down. Where does it end up?",
		draw: func(c plot.Canvas) {
			const levels, notes = 4, 14
			pitch := max(min((c.H-3)/(levels-1), 8), 2)
			c = middle(c, 130, (levels-1)*pitch+3)
			tree, side := c.SplitLeft(c.W - notes)
			for level := range levels {
				drawLevel(tree.Sub(0, level*pitch, tree.W, pitch+1), level, follow)
				size := eight >> level
				side.Text(1, level*pitch+1, choose(size == 1, "8 samples", plural(1<<level, "DFT", "DFTs")+fmt.Sprint(" of ", size)), c.Theme.Dim)
			}
		},
	}
}

// drawLevel draws the parts of one level of the split, and the branches to the next.
func drawLevel(c plot.Canvas, level, follow int) {
	th, parts := c.Theme, 1<<level
	for part := range parts {
		first := twin.Reversed(part<<(3-level), eight)
		centre, reach := (2*part+1)*c.W/(2*parts), c.W/(4*parts)
		width, holds := 3*eight/parts+3, follow%parts == first
		inside := c.Sub(centre-width/2, 0, width, 3).Box("")
		for i := range eight / parts {
			j := first + i*parts
			inside.Text(1+3*i, 0, fmt.Sprint("x", j), choose(j == follow, th.Marker.Strong().On(th.Selected), th.Series(i%2)))
		}
		for odd := range choose(parts < eight, 2, 0) {
			x, lit := centre+(2*odd-1)*reach, holds && follow/parts%2 == odd
			c.Dots().Line(2*centre+2*odd-1, 12, 2*x, 4*c.H-5, choose(lit, th.Marker, th.Fade(odd, 0.5)))
			if level == 0 {
				c.Text(x+choose(odd == 0, -7, 3), c.H-2, choose(odd == 0, "evens", "odds"), th.Series(odd))
			}
		}
	}
}
