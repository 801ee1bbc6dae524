package gpu

import (
	"testing"

	"github.com/spectrum/spectrum/internal/tensortest"
)

func TestEngine(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		e := newEngine(d)
		defer e.Close()
		tensortest.Run(t, e)
	})
}

func TestRowSearch(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) { tensortest.RunSearch(t, newEngine(d)) })
}
