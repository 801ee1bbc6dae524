package present

import (
	"strings"
	"testing"

	"github.com/spectrum/spectrum/tui/plot"
)

func TestALongNameKeepsBothEnds(t *testing.T) {
	got := bothEnds("left "+strings.Repeat("sensor ", 10)+"x", 20)
	if !strings.HasPrefix(got, "left") || !strings.HasSuffix(got, " x") || plot.Width(got) != 20 {
		t.Errorf("got %q", got)
	}
}
