package opencl

import (
	"testing"

	"github.com/spectrum/spectrum/gpu/driver"
)

func TestTheBestDeviceIsNumberZero(t *testing.T) {
	found := []adapter{
		{info: driver.Info{Name: "CPU", Unified: true, Emulated: true}},
		{info: driver.Info{Name: "integrated", Unified: true}},
		{info: driver.Info{Name: "first card"}},
		{info: driver.Info{Name: "second card"}},
	}
	numberBestFirst(found)
	for i, want := range []string{"first card", "second card", "integrated", "CPU"} {
		if got := found[i].info; got.Name != want || got.Index != i {
			t.Errorf("place %d holds device %d, %s, want %s", i, got.Index, got.Name, want)
		}
	}
}
