package tui

import (
	"context"
	"math"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/internal/scale"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/present"
)

// spectrogramView shows level against time and frequency, and lists the bursts.
type spectrogramView struct {
	host
	subject subject

	job     job
	picture *signal.Spectrogram
	bursts  []signal.Burst // of the whole signal, kept while zooming in on one
	burstOf waveRequest    // the signal that those belong to

	time, hertz ruler
	depth       float64 // decibels added to the colour bar
	frame       plot.Frame
}

// frequencyGutter fits a label such as "12.5 kHz", so that the picture's size is
// known before it is made.
const frequencyGutter = 8

func (v *spectrogramView) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case subject:
		if v.subject.inputs != nil && msg.inputs != v.subject.inputs && !msg.tuning {
			v.time.clear()
			v.hertz.clear()
		}
		v.subject = msg
		msg.timeRuler(&v.time)
		msg.frequencyRuler(&v.hertz)
		return v.paint()
	case tea.MouseMsg:
		t, hz, inside := v.frame.At(pointer(msg))
		_, wheel := msg.(tea.MouseWheelMsg)
		vertical := msg.Mouse().Mod&(tea.ModCtrl|tea.ModAlt) != 0
		if !wheel || !vertical {
			v.time.mouse(msg, t, inside)
		}
		if !wheel || vertical {
			v.hertz.mouse(msg, hz, inside)
		}
		v.time.hasMarker = v.time.hasMarker && v.hertz.hasMarker
		v.hertz.hasMarker = v.time.hasMarker
		return v.commit()
	}
	return nil
}

func (v *spectrogramView) commit() tea.Cmd {
	s := v.subject
	if s.time == v.time.view && s.band == v.hertz.view {
		return nil
	}
	s.time, s.band = v.time.view, v.hertz.view
	return v.change(s)
}

// listRows returns the height of the list of bursts, on a view of that height.
func (v *spectrogramView) listRows(height int) int {
	if len(v.bursts) == 0 || height < 18 {
		return 0
	}
	return 3 + min(len(v.bursts), max(height/8, 2))
}

// maker returns the function that makes the subject's spectrogram at a size.
func (v *spectrogramView) maker(columns, rows int) func(context.Context, func(signal.Progress)) (*signal.Spectrogram, error) {
	s := v.subject
	settings := signal.SpectrogramSettings{
		Columns: columns, Rows: rows, Axis: axisName(v.hertz.kind),
		Size: s.size, Window: s.window, Overlap: s.base.Overlap, Time: s.time, Frequency: s.band,
	}
	return func(ctx context.Context, progress func(signal.Progress)) (*signal.Spectrogram, error) {
		src, err := s.through(s.input().source, s.steps())
		if err != nil {
			return nil, err
		}
		settings.Progress = progress
		return signal.NewSpectrogram(ctx, s.backend, src, settings)
	}
}

func axisName(kind scale.Kind) signal.Axis {
	axes := signal.Axes()
	return axes[slices.IndexFunc(axes, func(axis signal.Axis) bool { return label.AxisKind(axis) == kind })]
}

// paint makes a picture with a column for each cell across. It has several rows
// for each pixel, so that it looks the same with or without the list of bursts.
func (v *spectrogramView) paint() tea.Cmd {
	type request struct {
		recipe
		front, columns, rows int
		axis                 scale.Kind
	}
	s := v.subject
	columns, rows := max(s.width-2-plot.HeatMargin-frequencyGutter, 8), max(4*(s.height-4), 8)
	wanted, build := request{s.recipe, s.front, columns, rows, v.hertz.kind}, v.maker(columns, rows)
	wanted.raw, wanted.scale, wanted.average = false, "", ""
	return start(v.ctx, &v.job, wanted, func(ctx context.Context, r *reporter[*signal.Spectrogram]) (*signal.Spectrogram, error) {
		picture, err := build(ctx, r.progress)
		if err == nil {
			for i := range picture.Channels {
				darkenNoise(&picture.Channels[i])
			}
		}
		return picture, err
	}, func(picture *signal.Spectrogram) tea.Cmd {
		whole := waveRequest{feedstock: s.feedstock, front: s.front}
		whole.time = signal.Range{}
		if v.picture = picture; whole != v.burstOf || len(v.bursts) == 0 || s.time == whole.time && s.band == (signal.Range{}) {
			v.bursts, v.burstOf = picture.Bursts, whole
		}
		return nil
	})
}

// darkenNoise raises the bottom of a picture's colour bar to just under its quiet
// cells. A cell of a terminal pools many values and shows the greatest, which
// lifts noise far above a floor that suits a figure.
func darkenNoise(p *signal.Picture) {
	levels := slices.Sorted(slices.Values(p.DB))
	if quiet := float64(levels[len(levels)/20]); p.Top-quiet > 10 {
		p.Floor = max(p.Floor, quiet-(p.Top-quiet)/8)
	}
}

func (v *spectrogramView) Keys() []pane.Key {
	then := func(do func(which int)) func(int) tea.Cmd {
		return func(which int) tea.Cmd {
			do(which)
			return v.commit()
		}
	}
	// The cursor is a point, so showing it on one axis shows it on both.
	cross := func() tea.Cmd {
		if v.time.hasCursor != v.hertz.hasCursor {
			v.time.move(0)
			v.hertz.move(0)
		}
		return v.commit()
	}
	time := v.time.keys(cross)
	time[0].Label, time[1].More, time[2].More = "←→↑↓", "zoom in or out in time", "pan in time"
	keys := []pane.Key{
		time[0], time[1],
		{Press: "} {", Label: "{}", Help: "zoom Hz", More: "zoom out or in, in frequency", Do: then(v.hertz.zoomKey)},
		{Press: ", .", Label: ",.", Help: "burst", More: "previous or next burst", Do: then(v.nextBurst)},
		{Press: "x", Help: "axis", More: "linear, log or mel frequency", Do: func(int) tea.Cmd { return v.nextAxis(v.subject) }},
		{Press: "[ ]", Label: "[]", Help: "range", More: "fewer or more decibels", Do: act(func(which int) { v.depth = deepen(v.depth, which) })},
		{Press: "d", Help: "delta", More: "delta marker; enter zooms to it", Do: then(func(int) {
			v.time.toggleMarker()
			v.hertz.toggleMarker()
		})},
		time[2],
		{Press: "pgdown pgup", Label: "pgup pgdn", More: "pan in frequency", Do: then(func(which int) { v.hertz.pan(float64(sign(which)) / 4) })},
		{Press: "down up shift+down shift+up", Do: func(which int) tea.Cmd {
			v.hertz.move(sign(which) * (1 + 3*(which/2)))
			return cross()
		}},
		{Press: "0", Help: "reset", More: "zoom out fully", Do: then(func(int) { v.time.view, v.hertz.view, v.depth = signal.Range{}, signal.Range{}, 0 })},
		{Press: "esc", More: "clear the cursor", Do: act(func(int) {
			v.time.clear()
			v.hertz.clear()
		})},
	}
	switch {
	case v.time.selecting() || v.hertz.selecting():
		keys = slices.Insert(keys, 0, pane.Key{Press: "enter", Help: "analyse selection", Do: then(v.enter)})
	case v.chosenBurst() >= 0:
		keys = slices.Insert(keys, 0, pane.Key{Press: "enter", Help: "analyse burst", Do: then(v.enterBurst)})
	}
	return keys
}

// deepen returns the decibels added to a colour bar after a press of [ or ].
func deepen(depth float64, which int) float64 {
	return max(min(depth+10*float64(sign(which)), 120), -120)
}

func (v *spectrogramView) enter(int) {
	for _, r := range []*ruler{&v.time, &v.hertz} {
		r.enter()
		r.clear()
	}
}

// enterBurst makes the burst under the cursor, with a margin, the stretch that is analysed.
func (v *spectrogramView) enterBurst(int) {
	burst, all := v.bursts[v.chosenBurst()], v.time.limits()
	v.time.show(all.Position(burst.Start-burst.Duration/2), all.Position(burst.Start+1.5*burst.Duration))
}

func middle(b signal.Burst) float64 { return b.Start + b.Duration/2 }

// chosenBurst returns the index of the burst that the cursor was sent to, or -1.
func (v *spectrogramView) chosenBurst() int {
	return slices.IndexFunc(v.bursts, func(b signal.Burst) bool {
		return v.time.hasCursor && math.Abs(v.time.cursor-middle(b)) <= b.Duration/2 && v.hertz.cursor == b.Hz
	})
}

func (v *spectrogramView) nextBurst(which int) {
	if len(v.bursts) == 0 {
		v.say("There are no bursts here.")
		return
	}
	next := v.chosenBurst() + sign(which)
	if v.chosenBurst() < 0 {
		next = slices.IndexFunc(v.bursts, func(b signal.Burst) bool { return !v.time.hasCursor || middle(b) > v.time.cursor })
		next = max(next, 0) + min(sign(which), 0)
	}
	burst := v.bursts[wrap(next, len(v.bursts))]
	v.time.place(middle(burst))
	v.hertz.place(burst.Hz)
}

func (v *spectrogramView) Draw(c plot.Canvas) {
	s := v.picture
	if v.frame = (plot.Frame{}); s == nil {
		waiting(c.Box("Spectrogram"), &v.job)
		return
	}
	v.subject.timeRuler(&v.time) // Reading a source to its end may have told its length.
	c, below := c.SplitTop(c.H - v.listRows(c.H))
	channel := min(v.subject.channel, len(s.Channels)-1)
	heat := present.SpectrogramMap(s, s.Channels[channel], s.LevelUnit(channel))
	heat.Level.Min = min(heat.Level.Min-v.depth, heat.Level.Max-10)
	if v.job.running != nil {
		// Until the new picture is ready, the old one is stretched to fit the zoom.
		heat.X, heat.Y = v.time.axis(), v.hertz.axis()
	}
	heat.Y.Gutter = frequencyGutter
	if v.hertz.view == (signal.Range{}) && heat.Y.Kind == scale.Log {
		v.hertz.logFloor = heat.Y.Min
	}

	title := "Spectrogram"
	if len(s.Channels) > 1 {
		title += label.Separator + s.Channels[channel].Name
	}
	v.frame = heat.Draw(c.Box(title, v.readout(c, channel)...))
	v.time.cells, v.hertz.cells = v.frame.W, v.frame.H
	v.time.drawOverview(c)
	v.drawMarks(channel)
	if below.H > 0 {
		listed := *s
		listed.Bursts = v.bursts[:min(len(v.bursts), v.chosenBurst()+1+below.H)]
		list(below.Box(label.Count(len(v.bursts), "burst")), present.BurstTable(c.Theme, &listed), v.chosenBurst())
	}
}

func (v *spectrogramView) drawMarks(channel int) {
	const mostNumbered = 40
	f := v.frame
	for i, b := range v.bursts[:min(len(v.bursts), mostNumbered)] {
		if x, y := f.Column(b.Start), f.Row(b.Hz); b.Channel == channel && x >= 0 && x < f.W {
			number := strconv.Itoa(i+1) + "▸"
			f.Overprint(x-plot.Width(number), y, number)
		}
	}
	if !v.time.hasCursor {
		return
	}
	x, y := f.Column(v.time.cursor), f.Row(v.hertz.cursor)
	if v.time.hasMarker {
		mx, my := f.Column(v.time.marker), f.Row(v.hertz.marker)
		f.Crosshair(mx, my)
		f.Overprint(mx, my, "Δ")
	}
	f.Crosshair(x, y)
}

func (v *spectrogramView) readout(c plot.Canvas, channel int) []plot.Span {
	if !v.time.hasCursor {
		return nil
	}
	s, th := v.picture, c.Theme
	spans := []plot.Span{span(v.time.format(v.time.cursor)+"  "+v.hertz.format(v.hertz.cursor), th.Marker)}
	t, hz := v.time.around(v.time.cursor), v.hertz.around(v.hertz.cursor)
	var level [1]float64
	present.SpectrogramMap(s, s.Channels[channel], "").Pixels(level[:], []float64{t.From, t.To}, []float64{hz.From, hz.To})
	if !math.IsNaN(level[0]) {
		spans = append(spans, span("  "+label.DB(level[0], 1)+" "+s.LevelUnit(channel), th.Text))
	}
	return slices.Concat(spans, v.time.delta(th), v.hertz.delta(th))
}

func (v *spectrogramView) jobs() []*job { return []*job{&v.job} }

func (v *spectrogramView) run() *signal.Run {
	if v.picture == nil {
		return nil
	}
	return &v.picture.Run
}

// exporter makes the picture again, at the resolution of a figure.
func (v *spectrogramView) exporter() func(context.Context) (export.Result, error) {
	build := v.maker(export.FigureColumns, export.FigureRows)
	return func(ctx context.Context) (export.Result, error) {
		picture, err := build(ctx, nil)
		if err != nil {
			return export.Result{}, err
		}
		return export.Spectrogram(picture), nil
	}
}

func (v *spectrogramView) command() (string, []string) {
	return "spectrogram", v.subject.flags("apply", "size", "window", "overlap", "time", "freq", "axis")
}
