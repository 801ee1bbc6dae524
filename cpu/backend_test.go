package cpu

import (
	"testing"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/internal/conformance"
)

func TestConformance(t *testing.T) {
	for _, isa := range kernel.Available() {
		t.Run(string(isa), func(t *testing.T) { conformance.Run(t, New(on(isa), Threads(3))) })
	}
}
