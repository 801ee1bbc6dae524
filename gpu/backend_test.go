package gpu

import (
	"testing"

	"github.com/spectrum/spectrum/internal/conformance"
)

// eachBackend runs test with a new backend on each driver's first device.
func eachBackend(t *testing.T, test func(*testing.T, *Backend)) {
	t.Helper()
	eachDevice(t, func(t *testing.T, d *Device) {
		b := New(d)
		defer b.Close()
		test(t, b)
	})
}

func TestConformance(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *Backend) { conformance.Run(t, b) })
}
