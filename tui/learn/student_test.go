package learn

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// testBackends is a machine with a CPU and the given GPUs.
type testBackends struct {
	cpu  signal.Backend
	gpus []signal.Backend
}

func (b testBackends) GPUs() ([]signal.Backend, []error) { return b.gpus, nil }

func (b testBackends) Open(name string) (signal.Backend, error) {
	if name == "cpu" {
		return b.cpu, nil
	}
	return nil, errors.New("no " + name + " here")
}

// A student presses keys, and waits for the work that they start.
type student struct {
	*Course
	t testing.TB
}

// cpuTimings are shared by all tests, because measuring is most of what they cost.
var cpuTimings = memo[signal.Timing]{}

func newStudent(t testing.TB, gpus ...signal.Backend) student {
	s := student{New(), t}
	s.wait(s.Update(pane.Show{Context: t.Context(), Source: signal.FromSamples(each(tone(200, 25), realPart), 0), Backends: testBackends{cpu.New(), gpus}, Backend: "auto"}))
	if len(gpus) == 0 {
		s.timings = cpuTimings
	}
	t.Cleanup(func() { s.wait(s.Update(pane.Hide{})) })
	return s
}

func (s student) wait(cmd tea.Cmd) {
	for cmd != nil {
		cmd = s.Update(cmd())
	}
}

// start presses a key, and returns its command without running it.
func (s student) start(name string) tea.Cmd {
	codes := map[string]rune{"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "space": tea.KeySpace, "backspace": tea.KeyBackspace}
	press := tea.KeyPressMsg{Code: codes[name], Text: choose(name == "space", " ", "")}
	if press.Code == 0 {
		press = tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
	}
	if cmd, taken := pane.Dispatch(s.Keys(), press); taken {
		return cmd
	}
	return s.Update(press)
}

func (s student) press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		s.wait(s.start(name))
	}
}

// goTo opens a lesson, counted from 1, at the page of that title.
func (s student) goTo(lesson int, title string) {
	s.t.Helper()
	for i, p := range s.lessons[lesson-1].pages(s.choices) {
		if p.title == title {
			s.turnTo(lesson-1, i)
			s.wait(s.rebuild())
			return
		}
	}
	s.t.Fatalf("lesson %d has no page %q", lesson, title)
}

// eachPage steps through the whole course with the right arrow.
func (s student) eachPage(visit func(title string)) {
	s.turnTo(0, 0)
	for s.wait(s.rebuild()); s.open; s.press("right") {
		visit(s.pages[s.page].title)
	}
}

func (s student) screen(w, h int) string {
	c := plot.NewCanvas(w, h, theme.New(colorprofile.NoTTY, true))
	s.Draw(c)
	return c.String()
}

// sees fails unless a roomy screen shows each phrase, wherever its lines break.
func (s student) sees(phrases ...string) {
	s.t.Helper()
	screen := s.screen(160, 45)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(screen), " "), phrase) {
			s.t.Errorf("no %q in:\n%s", phrase, screen)
		}
	}
}
