package pane_test

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/tui/pane"
)

func ExampleDispatch() {
	keys := []pane.Key{{Press: "left right", Label: "←→", Help: "step", Do: func(which int) tea.Cmd {
		fmt.Println([]string{"back", "forward"}[which])
		return nil
	}}}
	pane.Dispatch(keys, tea.KeyPressMsg{Code: tea.KeyRight})
	// Output: forward
}
