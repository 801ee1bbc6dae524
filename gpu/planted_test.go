//go:build crosscheck

package gpu

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/shaders"
)

// TestPlantedFault runs the probe with the fault that PLANT names. It should fail,
// or make its simulator complain: .ci/metal requires that.
func TestPlantedFault(t *testing.T) {
	fault := os.Getenv("PLANT")
	if fault == "" {
		t.Skip("PLANT names no fault")
	}
	change := map[string][]string{
		"barrier":    {"BARRIER();", ""},
		"divergence": {"BARRIER();", "if (LOCAL_ID > 0) BARRIER();"},
		"overrun":    {"points[i] =", "points[i + 1] ="},
	}[fault]
	eachRig(t, func(r rig) {
		source, err := fs.ReadFile(shaders.Files(), "probe.h")
		r.must(err)
		probe := probeProgram(r.info)
		probe.File, probe.Source = "", strings.NewReplacer(change...).Replace(string(source))
		r.must(checkProbe(r.Device, probe))
		if fault == "leak" {
			_, err := r.raw.Alloc(4, false)
			r.must(err)
		}
	})
}
