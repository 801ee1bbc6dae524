//go:build cgo && !nomic && (!linux || miniaudio)

package mic

import (
	"fmt"

	"github.com/gen2brain/malgo"
)

// capture starts the system's default input device.
func capture(rate int, deliver func([]byte)) (stop func(), err error) {
	// Left to choose, miniaudio falls back on a null device that records silence.
	backends := []malgo.Backend{
		malgo.BackendCoreaudio, malgo.BackendWasapi, malgo.BackendPulseaudio,
		malgo.BackendAlsa, malgo.BackendSndio, malgo.BackendOss,
	}
	system, err := malgo.InitContext(backends, malgo.ContextConfig{}, nil)
	if err != nil {
		return nil, fmt.Errorf("no sound system: %w", err)
	}
	release := func() {
		_ = system.Uninit() // nothing can be done about a failure to let go
		system.Free()
	}

	config := malgo.DefaultDeviceConfig(malgo.Capture)
	config.Capture.Format, config.Capture.Channels = malgo.FormatF32, 1
	config.SampleRate = uint32(rate)
	config.PeriodSizeInMilliseconds = uint32(period.Milliseconds())
	device, err := malgo.InitDevice(system.Context, config, malgo.DeviceCallbacks{
		Data: func(_, input []byte, _ uint32) { deliver(input) },
	})
	if err == nil {
		if err = device.Start(); err != nil {
			device.Uninit()
		}
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("cannot record (%w): choose an input device, and let the terminal use it, in the system's settings", err)
	}
	return func() {
		device.Uninit()
		release()
	}, nil
}
