package learn

import (
	"context"
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A terminal of 80 by 24 leaves the pane 21 rows.
func TestEveryPageFitsASmallTerminalWithoutAGPU(t *testing.T) {
	s := newStudent(t)
	for _, keys := range []string{"", "n n"} {
		s.goTo(3, "Stage 1")
		s.press(keys)
		s.eachPage(func(title string) {
			for _, turn := range []string{"", "up", "down down"} {
				s.press(turn)
				screen := s.screen(80, 21)
				lines := strings.Split(screen, "\n")
				if s.step.draw == nil || s.scene.failure != nil || s.scene.dial.count < 2 || s.step.origin.text == "" {
					t.Fatalf("%s lacks a picture, a dial or an origin:\n%s", title, screen)
				}
				if len(wrap(s.step.text, 78, theme.Style{}, theme.Style{})) > 3 || !strings.HasPrefix(lines[20], " Try ") ||
					!strings.Contains(lines[0], title) || !strings.Contains(screen, s.step.origin.text) || strings.Contains(screen, "NaN") {
					t.Errorf("%s does not fit:\n%s", title, screen)
				}
			}
		})
	}
}

func TestEveryDialChangesItsPicture(t *testing.T) {
	s := newStudent(t)
	s.eachPage(func(title string) {
		draw := func() string {
			c := plot.NewCanvas(78, 15, theme.New(colorprofile.ASCII, true))
			s.step.draw(c)
			return c.String()
		}
		before := draw()
		if s.press("down"); draw() == before {
			if s.press("up"); draw() == before {
				t.Errorf("%s looks the same after ↑ and ↓, without colour", title)
			}
		}
	})
}

func TestAnySizeDraws(t *testing.T) {
	s := newStudent(t)
	sizes := [][2]int{{0, 0}, {1, 1}, {2, 40}, {200, 2}, {7, 7}, {12, 12}, {30, 9}, {45, 14}, {60, 18}, {300, 90}}
	check := func(title string) {
		for _, size := range sizes {
			if rows := strings.Count(s.screen(size[0], size[1]), "\n") + 1; rows != max(size[1], 1) {
				t.Errorf("%s at %v has %d rows", title, size, rows)
			}
		}
	}
	check("the list")
	s.eachPage(check)
	s.goTo(3, "Stage 1")
	s.press("n n m")
	s.eachPage(check)
}

func TestStepping(t *testing.T) {
	s := newStudent(t)
	s.press("down down enter")
	s.sees("3 Butterflies › One butterfly")
	s.press("left")
	s.sees("2 From DFT to FFT › Count it, and time it")
	s.press("esc")
	s.sees("▸ 2. From DFT to FFT")

	// More points add stages, and the student stays on the same page if it still exists.
	s.goTo(3, "What feeds one bin")
	s.press("n n")
	s.sees("What feeds one bin", "X31")
	s.press("left n")
	s.sees("› Stage 3", "X7")
}

func TestPlayingRunsToTheEndAndThenIdles(t *testing.T) {
	s := newStudent(t)
	s.start("space")
	screens := map[string]bool{}
	for i := 0; s.playing; i++ {
		if i%16 == 0 {
			screens[s.screen(80, 21)] = true
		}
		if cmd := s.Update(tick{s.ticker}); cmd == nil == s.playing {
			t.Fatalf("playing: %v, but another tick is due: %v", s.playing, cmd != nil)
		}
	}
	if s.sees("The mirror bin"); len(screens) < 5*len(s.pages) {
		t.Errorf("only %d different frames", len(screens))
	}
	s.start("space")
	s.start("space")
	s.start("space")
	if s.Update(tick{s.ticker - 1}) != nil {
		t.Error("a tick from before the pause started a second clock")
	}
	if s.Update(pane.Hide{}); s.Update(tick{s.ticker}) != nil {
		t.Error("it plays on while hidden")
	}
}

func TestAPauseHoldsThePicture(t *testing.T) {
	s := newStudent(t)
	s.goTo(1, "When the arrows agree")
	s.start("space")
	for range motion / frame / 2 {
		s.Update(tick{s.ticker})
	}
	s.start("space")
	s.sees("magnitude 32")
	s.press("up down")
	s.sees("magnitude 64")
}

func TestLeavingAPageDropsItsWork(t *testing.T) {
	s := newStudent(t)
	s.goTo(3, "Stage 1")
	tracing := s.start("n")
	s.sees("Working…")
	finished := tracing()
	abandoned := s.start("n")
	if s.Update(finished); s.step.draw != nil {
		t.Error("the result for 16 points was shown for 32")
	}
	if s.press("esc"); abandoned() != nil {
		t.Error("work went on after its page had closed")
	}
}

// brokenGPU fails to trace.
type brokenGPU struct {
	signal.Backend
	signal.Teacher
}

func (brokenGPU) Device() signal.Device { return signal.Device{Backend: "cuda"} }

func (brokenGPU) Trace(context.Context, signal.TraceJob) ([]signal.Stage, error) {
	return nil, errors.New("the device is lost")
}

func TestFailuresAreShown(t *testing.T) {
	s := newStudent(t, brokenGPU{})
	s.goTo(3, "Stage 1")
	s.sees("the device is lost")
	if s.start("r") == nil {
		t.Error("r did not try again")
	}
	show := s.show
	show.Backend = "metal"
	s.wait(s.Update(show))
	s.sees("no metal here")
	show.Backend = "cpu"
	s.wait(s.Update(show))
	s.sees("CPU chosen", "stage 1")
}

func TestTypingSearches(t *testing.T) {
	s := newStudent(t)
	s.goTo(6, "Search as you type")
	s.press("x enter" + strings.Repeat(" backspace", 6) + " H u m space q backspace")
	if s.sees("Hum at"); !s.Typing() || s.phrase != "Hum " {
		t.Errorf("the phrase is %q", s.phrase)
	}
	table, want := signal.SampleTable(s.answer.rows, 1), 0
	for row := range table.Rows() {
		want += strings.Count(table.Row(row), "Hum ")
	}
	if s.answer.counts[0] != want {
		t.Errorf("found %d rows, want %d", s.answer.counts[0], want)
	}
	s.wait(s.Update(tea.PasteMsg{Content: "\x1b[2J" + strings.Repeat("é", 100)}))
	s.sees("No row holds that phrase")
	if s.press("backspace esc"); s.Typing() || s.phrase != "Hum [2J"+strings.Repeat("é", 15) {
		t.Errorf("the phrase is %q", s.phrase)
	}
}

// BenchmarkFrame rebuilds and draws each page at 200 by 60.
func BenchmarkFrame(b *testing.B) {
	s, th := newStudent(b), theme.New(colorprofile.TrueColor, true)
	s.points = 32
	s.eachPage(func(title string) {
		b.Run(title, func(b *testing.B) {
			for b.Loop() {
				s.rebuild()
				c := plot.NewCanvas(200, 57, th)
				s.Draw(c)
				_ = c.String()
			}
		})
	})
}
