// Package theme holds every colour that spectrum shows in a terminal, for dark
// and light backgrounds and for each depth of colour down to none.
package theme

import (
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/spectrum/spectrum/internal/scale"
)

// A Theme is a set of styles that suits one terminal. Its colours are already
// reduced to those that the terminal has.
type Theme struct {
	Text     Style // values and prose
	Dim      Style // labels and units
	Title    Style
	Border   Style
	Grid     Style // fainter than Border
	Accent   Style // keys, and the thing to look at
	Marker   Style // cursors
	Good     Style
	Warn     Style
	Bad      Style
	Selected Style // a background for the chosen row or stretch
	Tab      Style // the current tab

	// Mono is set when colour cannot carry meaning, so that shape or weight must.
	Mono bool
	// Shades is set when there are too few colours for [Theme.Heat].
	Shades bool
	// Plain is set when the output takes no escape sequences at all.
	Plain bool

	profile colorprofile.Profile
	paper   color.Color
	inks    [seriesCount]color.Color
	series  [seriesCount][fadeSteps]Color
	heat    [heatSteps]Color
}

const (
	seriesCount = 6
	fadeSteps   = 12

	// heatSteps is about one per decibel, which is finer than the eye can match
	// to a colour bar.
	heatSteps = 96
)

// New returns the theme for a terminal's depth of colour and background.
// Colours are worked out at their first use, so a Theme is not safe for
// concurrent use.
func New(profile colorprofile.Profile, dark bool) *Theme {
	t := &Theme{
		profile: profile,
		Mono:    profile <= colorprofile.ASCII,
		Shades:  profile <= colorprofile.ANSI,
		Plain:   profile <= colorprofile.NoTTY,
	}
	// Each colour is given for a light background, for a dark one, and as the
	// nearest of the 16 that the user's own scheme defines.
	pick := func(onLight, onDark string, named ansi.BasicColor) color.Color {
		if profile == colorprofile.ANSI {
			return named
		}
		return lipgloss.LightDark(dark)(lipgloss.Color(onLight), lipgloss.Color(onDark))
	}
	fg := func(c color.Color) Style { return Style{FG: t.reduce(c)} }

	t.paper = pick("#ffffff", "#14161b", ansi.Black)
	t.inks = [...]color.Color{
		pick("#0077a8", "#4fd6f0", ansi.Cyan),
		pick("#b45f00", "#ffb454", ansi.Yellow),
		pick("#a21caf", "#e88bf9", ansi.Magenta),
		pick("#1a7f37", "#7ee787", ansi.Green),
		pick("#3b4fd8", "#8fa8ff", ansi.Blue),
		pick("#cf222e", "#ff7b72", ansi.Red),
	}
	t.Title = Style{Bold: true}
	t.Dim = fg(pick("#646b76", "#8a93a3", ansi.BrightBlack))
	t.Border = fg(pick("#a9b0bb", "#4a5262", ansi.BrightBlack))
	t.Grid = fg(pick("#d9dde3", "#2f3440", ansi.BrightBlack))
	t.Accent = fg(t.inks[0])
	t.Marker = fg(pick("#9a6700", "#ffe066", ansi.Yellow))
	t.Good, t.Warn, t.Bad = fg(t.inks[3]), fg(t.inks[1]), fg(t.inks[5])
	t.Selected = Style{BG: t.reduce(pick("#d5e8f7", "#26364a", ansi.Blue))}
	t.Tab = Style{FG: t.reduce(t.paper), BG: t.Accent.FG, Bold: true}
	if profile == colorprofile.ANSI256 {
		t.useIndexed(dark)
	}
	if t.Shades {
		t.Dim, t.Border, t.Grid = Style{}, Style{Faint: true}, Style{Faint: true}
		t.Selected, t.Tab = Style{Reverse: true}, Style{FG: t.Accent.FG, Reverse: true, Bold: true}
	}
	if t.Mono {
		t.Accent.Bold, t.Marker.Bold, t.Warn.Bold, t.Bad.Bold = true, true, true, true
	}
	return t
}

// Series returns the style of the i-th trace, channel or group. The colours
// repeat after six.
func (t *Theme) Series(i int) Style { return t.Fade(i, 1) }

// Fade returns Series(i) at a strength from 0, which barely shows, to 1.
func (t *Theme) Fade(i int, strength float64) Style {
	i = (i%seriesCount + seriesCount) % seriesCount
	if t.Shades {
		return Style{FG: t.reduce(t.inks[i]), Faint: strength < 0.75}
	}
	if t.series[i][0] == 0 {
		const tooFaint = 2 // the steps nearest the background
		for step, c := range lipgloss.Blend1D(fadeSteps+tooFaint, t.paper, t.inks[i])[tooFaint:] {
			t.series[i][step] = t.reduce(c)
		}
	}
	return Style{FG: t.series[i][quantise(strength, fadeSteps)]}
}

// Heat returns the colour of a level from 0 to 1 in a heat map.
func (t *Theme) Heat(level float64) Color {
	step := quantise(level, heatSteps)
	if t.heat[step] == 0 {
		t.heat[step] = t.reduce(scale.Heat(float64(step) / (heatSteps - 1)))
	}
	return t.heat[step]
}

// Over returns the style of text that is written over a cell of a heat map.
func (t *Theme) Over(under Style) Style {
	step := slices.Index(t.heat[:], under.BG)
	switch {
	case under.BG == 0 || step < 0:
		return Style{Bold: true}
	case step > heatSteps*2/3:
		return Style{FG: t.reduce(color.Black), BG: under.BG}
	}
	return Style{FG: t.reduce(color.White), BG: under.BG}
}

// quantise maps 0 to 1 onto 0 to steps-1, and NaN onto 0.
func quantise(v float64, steps int) int {
	if v > 0 {
		return int(min(v, 1)*float64(steps-1) + 0.5)
	}
	return 0
}

// reduce returns the terminal's nearest colour to c.
func (t *Theme) reduce(c color.Color) Color {
	switch c := t.profile.Convert(c).(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return basic | Color(c)
	case ansi.IndexedColor:
		return indexed | Color(c)
	default:
		r, g, b, _ := c.RGBA()
		return direct | Color(r>>8<<16|g>>8<<8|b>>8)
	}
}
