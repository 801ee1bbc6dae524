package theme_test

import (
	"fmt"

	"github.com/charmbracelet/colorprofile"

	"github.com/spectrum/spectrum/tui/theme"
)

// One style, for each depth of colour.
func Example() {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII} {
		th := theme.New(profile, true)
		fmt.Printf("%q\n", th.Text.AppendChange(nil, th.Accent))
	}
	// Output:
	// "\x1b[38;2;79;214;240m"
	// "\x1b[38;5;81m"
	// "\x1b[36m"
	// "\x1b[0;1m"
}
