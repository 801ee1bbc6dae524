package cpu

import (
	"testing"

	"github.com/spectrum/spectrum/cpu/internal/kernel"
	"github.com/spectrum/spectrum/internal/tensortest"
)

func TestEngine(t *testing.T) {
	for _, isa := range kernel.Available() {
		t.Run(string(isa), func(t *testing.T) { tensortest.Run(t, newEngine(options{isa: isa, threads: 3})) })
	}
}

func TestRowSearch(t *testing.T) { tensortest.RunSearch(t, New(Threads(3)).Engine()) }
