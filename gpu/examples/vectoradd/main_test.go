package main

import (
	"testing"

	"github.com/spectrum/spectrum/gpu"
	"github.com/spectrum/spectrum/internal/gputest"
)

func TestEverySumIsRight(t *testing.T) {
	gputest.Each(t, gpu.OpenDevice, func(t *testing.T, device *gpu.Device) {
		defer device.Close()
		if err := addAndVerify(device); err != nil {
			t.Error(err)
		}
	})
}
