package learn_test

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/spectrum/spectrum/tui/learn"
	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

func Example() {
	var course pane.Pane = learn.New()
	course.Update(pane.Show{Context: context.Background()})
	pane.Dispatch(course.Keys(), tea.KeyPressMsg{Code: tea.KeyEnter})

	canvas := plot.NewCanvas(80, 21, theme.New(colorprofile.NoTTY, true))
	course.Draw(canvas)
	title, _, _ := strings.Cut(canvas.String(), "\n")
	fmt.Println(strings.Join(strings.Fields(title), " "))
	// Output: 1 What a bin measures › A signal ●○○○○○
}
