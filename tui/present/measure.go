package present

import (
	"fmt"
	"math"
	"strings"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// figures is a table of names, values and remarks.
type figures struct {
	plot.Table
	th *theme.Theme
}

func (f *figures) add(name, value, remark string) {
	f.Rows = append(f.Rows, []plot.Span{{Text: name, Style: f.th.Dim}, {Text: value, Style: f.th.Text.Strong()}, {Text: remark, Style: f.th.Dim}})
}

// ToneTable lists the distortion figures of a channel, which must have a tone.
func ToneTable(th *theme.Theme, m *signal.Measurements, channel int) plot.Table {
	f, t := figures{th: th}, m.Channels[channel].Tone
	percent := func(db float64) string { return text.Number(100*math.Pow(10, db/20), 3) + " %" }
	f.add("tone", label.Hz(m.Info, t.Hz, t.Digits), label.DB(t.DB, 2)+" "+m.LevelUnit(channel))
	f.add("THD", label.DB(t.THD, 2)+" dBc", percent(t.THD))
	f.add("THD+N", label.DB(t.THDN, 2)+" dBc", percent(t.THDN))
	f.add("SNR", label.DB(t.SNR, 2)+" dB", "")
	f.add("SINAD", label.DB(t.SINAD, 2)+" dB", "")
	f.add("SFDR", label.DB(t.SFDR, 2)+" dBc", "spur at "+label.Hz(m.Info, t.SpurHz, 4))
	fullScale := ""
	if t.ENOBFullScale != 0 {
		fullScale = fmt.Sprintf("%.2f at 0 dBFS", t.ENOBFullScale)
	}
	f.add("ENOB", fmt.Sprintf("%.2f bits", t.ENOB), fullScale)
	return f.Table
}

// LevelTable lists the figures of a channel that need no tone.
func LevelTable(th *theme.Theme, m *signal.Measurements, channel int) plot.Table {
	f, c, unit := figures{th: th}, m.Channels[channel], m.AmplitudeUnit(channel)
	level := func(meanSquare float64) string {
		return label.DB(m.PowerDB(meanSquare), 2) + " " + m.LevelUnit(channel)
	}
	f.Spare = []int{2}
	f.add("RMS", label.Value(c.RMS, 5, unit), level(c.RMS*c.RMS))
	f.add("DC", label.Value(c.Mean, 4, unit), "")
	f.add("peak", label.Value(c.Peak, 5, unit), "")
	f.add("crest factor", text.Number(c.Crest, 4), "")
	f.add("clipped", label.Count(c.Clipped, "sample"), "")
	f.add("band power", level(c.BandPower), label.Hz(m.Info, m.Spectrum.Band.From, 4)+" to "+label.Hz(m.Info, m.Spectrum.Band.To, 4))
	if c.BandLimited {
		f.add("band edge", label.Hz(m.Info, c.BandEdge, 3), "")
	} else {
		f.add("band edge", "none", "below "+label.Hz(m.Info, c.BandEdge, 4))
	}
	return f.Table
}

// HarmonicTable lists the harmonics of a tone.
func HarmonicTable(th *theme.Theme, info signal.Info, tone *signal.Tone) plot.Table {
	table := plot.Table{Header: []string{"harmonic", frequencyHeading(info), "dBc", ""}, Align: "rrrl"}
	for _, h := range tone.Harmonics {
		level, style := label.DB(h.DBc, 1), th.Text
		var remarks []string
		if h.Aliased {
			remarks = append(remarks, "aliased")
		}
		if h.Hidden {
			level, style, remarks = "", th.Dim, append(remarks, "hidden by a lower one")
		} else if h.InNoise {
			level, style, remarks = "< "+level, th.Dim, append(remarks, "in the noise")
		}
		table.Add(style, fmt.Sprint(h.Order), label.Hz(info, h.Hz, 6), level, strings.Join(remarks, ", "))
	}
	return table
}
