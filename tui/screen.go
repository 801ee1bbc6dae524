package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/internal/label"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

var viewNames = [...]string{"Spectrum", "Spectrogram", "Measure", "Compare", "Learn"}

const (
	headerRows     = 2
	generatorWidth = 30

	// Below this size a view would be borders and little else.
	leastWidth, leastHeight = 40, 12
)

// A notice is a message that stays until the next key.
type notice struct {
	text   string
	failed bool
}

func (m *model) say(text string) { m.notice = notice{text: text} }

// View gives Bubble Tea the terminal's modes, and the painter the frame.
func (m *model) View() tea.View {
	if m.unveiled {
		m.painter.show(m.draw())
	}
	return tea.View{AltScreen: true, MouseMode: tea.MouseModeAllMotion}
}

// starting reports whether the first result is a moment away. Painting empty
// panels meanwhile would flicker, and take longer than that result does.
func (m *model) starting() bool {
	first := &m.opening
	if view, ok := m.shown.(instrument); ok && len(view.jobs()) > 0 {
		first = view.jobs()[0]
	}
	return first.running != nil && !first.slow && m.run() == nil
}

// footerRows gives a tall screen a second row of keys.
func (m *model) footerRows() int {
	if m.size.Y >= 32 {
		return 2
	}
	return 1
}

// bodySize returns the size of the canvas that the view draws on.
func (m *model) bodySize() image.Point {
	size := m.size.Sub(image.Pt(0, headerRows+m.footerRows()))
	if m.generator != nil {
		size.X -= generatorWidth
	}
	return size
}

func (m *model) draw() plot.Canvas {
	screen := plot.NewCanvas(m.size.X, m.size.Y, m.theme)
	if screen.W < leastWidth || screen.H < leastHeight {
		screen.Paragraph(0, fmt.Sprintf("spectrum needs at least %d×%d. q quits.", leastWidth, leastHeight), m.theme.Dim)
		return screen
	}
	header, rest := screen.SplitTop(headerRows)
	middle, footer := rest.SplitTop(m.bodySize().Y)
	body, dock := middle.SplitLeft(m.bodySize().X)

	m.drawTabs(header)
	if m.shown == nil && m.opening.slow {
		body.Centre(body.H/2, span(plot.Fit("Opening "+m.config.Sources[0]+"…", body.W), m.theme.Dim))
	} else if m.shown != nil {
		m.drawSettings(header.Sub(1, 1, header.W-2, 1))
		m.shown.Draw(body)
		m.drawWarning(body)
	}
	if m.generator != nil {
		m.generator.Draw(dock)
	}
	if m.dialog != nil {
		m.dialog.Draw(middle)
	}
	m.drawNotice(middle)
	m.drawFooter(footer)
	return screen
}

func (m *model) drawTabs(c plot.Canvas) {
	th, x := m.theme, 0
	m.tabs = m.tabs[:0]
	for i, name := range viewNames {
		spans := []plot.Span{span(" "+strconv.Itoa(i+1), th.Accent), span(" "+name+" ", th.Dim)}
		if View(i) == m.view {
			spans[0].Style, spans[1].Style = th.Tab, th.Tab
		} else if c.W < 76 {
			spans[1].Text = " "
		}
		m.tabs = append(m.tabs, c.Sub(x, 0, plot.SpansWidth(spans...), 1).Bounds())
		x = c.Spans(x, 0, spans...)
	}
	m.drawStatus(c.Sub(x+1, 0, c.W-x-2, 1))
}

// run describes the result on screen, or is nil.
func (m *model) run() *signal.Run {
	if view, ok := m.shown.(instrument); ok {
		return view.run()
	}
	return nil
}

// drawStatus shows the most pressing of: progress, the state of a stream, and a wait.
func (m *model) drawStatus(c plot.Canvas) {
	th := m.theme
	jobs := []*job{&m.saving, &m.opening, &m.switching}
	if view, ok := m.shown.(instrument); ok {
		jobs = append(jobs, view.jobs()...)
	}
	var spans []plot.Span
	switch i := slices.IndexFunc(jobs, func(j *job) bool { return j.running != nil && j.fraction > 0 }); {
	case i >= 0:
		percent := c.Right(0, span(fmt.Sprintf(" %3.0f%%", 100*min(jobs[i].fraction, 1)), th.Text))
		c.Sub(percent-24, 0, 24, 1).Meter(0, jobs[i].fraction, th.Accent)
		return
	case m.feed != nil:
		spans = append(spans, m.feed.status(th)...)
	case slices.ContainsFunc(jobs, func(j *job) bool { return j.running != nil && j.slow }):
		spans = append(spans, span("working…", th.Accent))
	default:
		spans = append(spans, span("spectrum", th.Border.Strong()))
	}
	for len(spans) > 1 && plot.SpansWidth(spans...) > c.W {
		spans = spans[1:]
	}
	c.Right(0, spans...)
}

func (f *feed) status(th *theme.Theme) []plot.Span {
	dropped := span("0 dropped ", th.Dim)
	if f.place.dropped > 0 {
		dropped = span(text.SI(float64(f.place.dropped), 3, "")+" dropped ", th.Warn)
	}
	if f.paused {
		return []plot.Span{dropped, span("‖ paused", th.Warn.Strong())}
	}
	return []plot.Span{dropped, span("● live", th.Good.Strong())}
}

// warnings lists those of the result on screen.
func (m *model) warnings() []string {
	run := m.run()
	switch {
	case run == nil:
		return nil
	case run.Timing.Notice != "":
		return append([]string{run.Timing.Notice}, run.Warnings...)
	}
	return run.Warnings
}

// drawWarning writes the first warning along the bottom border of the view.
func (m *model) drawWarning(c plot.Canvas) {
	warnings := m.warnings()
	if len(warnings) == 0 {
		return
	}
	more := []plot.Span{span("  i", m.theme.Accent.Strong()), span(" "+label.Count(len(warnings), "warning")+" ", m.theme.Dim)}
	c = c.Sub(2, c.H-1, c.W-4, 1)
	c.Spans(c.Text(0, 0, plot.Fit(" ! "+warnings[0], c.W-plot.SpansWidth(more...)), m.theme.Warn), 0, more...)
}

// drawNotice lays the message over the bottom of the view.
func (m *model) drawNotice(c plot.Canvas) {
	if m.notice.text == "" {
		return
	}
	title, style := "", m.theme.Text
	if m.notice.failed {
		title, style = "Error", m.theme.Bad
	}
	lines := plot.Wrap(m.notice.text, min(c.W-8, 100))
	w := 0
	for _, line := range lines {
		w = max(w, plot.Width(line))
	}
	h := len(lines) + 2
	_, bottom := c.SplitTop(c.H - h - 2)
	_, inside := float(bottom, max(w+4, 12), h, title)
	for y, line := range lines {
		inside.Text(0, y, line, style)
	}
}

// drawFooter shows as many keys as fit, the most useful first.
func (m *model) drawFooter(c plot.Canvas) {
	c = c.Inset(1, 0)
	if typist, ok := m.focused().(pane.Typist); m.dialog != nil || ok && typist.Typing() {
		drawKeys(c, m.focused().Keys())
		return
	}
	general := m.generalKeys()
	last := c.Sub(0, c.H-1, c.W, 1)
	last, _ = last.SplitLeft(last.Right(0, keySpans(general[len(general)-2:], m.theme)...) - 2)
	if m.shown == nil {
		return
	}
	own, common := append(m.liveKeys(), m.shown.Keys()...), m.signalKeys()
	if m.generator != nil {
		own = m.generator.Keys()
	}
	if m.view != Learn {
		common = slices.Concat(common, m.savingKeys(), m.analysisKeys())
	}
	// A key that the view has taken for itself no longer does the common thing.
	common = slices.DeleteFunc(common, func(k pane.Key) bool { return shadowed(k, own) })
	switch {
	case c.H > 1:
		drawKeys(c, own)
		drawKeys(last, common)
	case m.generator == nil && m.view == Spectrum && m.subject.input().spec != nil:
		drawKeys(last, slices.Concat(common[:5], own, common[5:]))
	default:
		drawKeys(last, slices.Concat(own, common))
	}
}

func drawKeys(c plot.Canvas, keys []pane.Key) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(k pane.Key) bool { return k.Help == "" })
	x := 0
	for _, key := range keys {
		spans := keySpans([]pane.Key{key}, c.Theme)
		if x+plot.SpansWidth(spans...) > c.W {
			return
		}
		x = c.Spans(x, 0, spans...) + 2
	}
}

func keySpans(keys []pane.Key, th *theme.Theme) []plot.Span {
	var spans []plot.Span
	for i, key := range keys {
		if i > 0 {
			spans = append(spans, span("  ", th.Text))
		}
		spans = append(spans, span(cmp.Or(key.Label, key.Press), th.Accent.Strong()), span(" "+key.Help, th.Dim))
	}
	return spans
}

// shadowed reports whether one of others takes the first press of a key.
func shadowed(key pane.Key, others []pane.Key) bool {
	first, _, _ := strings.Cut(key.Press, " ")
	return slices.ContainsFunc(others, func(other pane.Key) bool { return slices.Contains(strings.Fields(other.Press), first) })
}
