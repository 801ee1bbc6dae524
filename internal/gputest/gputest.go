// Package gputest runs a test on every GPU driver that this machine has.
//
// SPECTRUM_TEST_DRIVERS, a list such as "cuda,opencl", picks the drivers and
// makes each of them required. Without it an absent driver is a skip, except
// that OpenCL is required on Linux when CI is "true".
package gputest

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/gpu/driver"
)

// Each runs test as a subtest for each driver, with what open returns for that
// driver's first device. Closing it is up to the caller.
func Each[D any](t *testing.T, open func(driver string, index int) (D, error), test func(*testing.T, D)) {
	t.Helper()
	names := []string{"metal", "cuda", "opencl"}
	picked := os.Getenv("SPECTRUM_TEST_DRIVERS")
	if picked != "" {
		names = strings.Split(picked, ",")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			required := picked != "" || name == "opencl" && runtime.GOOS == "linux" && os.Getenv("CI") == "true"
			device, err := open(name, 0)
			if errors.Is(err, driver.ErrNoDevice) && !required {
				t.Skip(err)
			}
			if err != nil {
				t.Fatal(err)
			}
			test(t, device)
		})
	}
}
