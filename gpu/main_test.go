package gpu

import (
	"os"
	"sync"
	"testing"

	"github.com/spectrum/spectrum/internal/gputest"
)

// testDevices stay open for all tests, so that each kernel is compiled once.
var testDevices = struct {
	sync.Mutex
	open map[string]*Device
}{open: map[string]*Device{}}

// leaks reports the driver's objects that outlive all devices, where it can count them.
var leaks = func() int { return 0 }

func TestMain(m *testing.M) {
	code := m.Run()
	for _, d := range testDevices.open {
		d.Close()
	}
	if leaks() > 0 {
		code = 1
	}
	os.Exit(code)
}

func sharedDevice(name string, index int) (*Device, error) {
	testDevices.Lock()
	defer testDevices.Unlock()
	if d := testDevices.open[name]; d != nil {
		return d, nil
	}
	d, err := OpenDevice(name, index)
	if err == nil {
		testDevices.open[name] = d
	}
	return d, err
}

// eachDevice runs test on each driver's first device, which it must not close.
func eachDevice(t *testing.T, test func(*testing.T, *Device)) {
	t.Helper()
	gputest.Each(t, sharedDevice, test)
}
