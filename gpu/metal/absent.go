//go:build !cgo || !(darwin || metaldouble)

package metal

import (
	"fmt"
	"runtime"

	"github.com/spectrum/spectrum/gpu/driver"
)

// Devices says why this build has no Metal.
func (Driver) Devices() ([]driver.Info, error) { return nil, absent() }

// Open says why this build has no Metal.
func (Driver) Open(int) (driver.Device, error) { return nil, absent() }

func absent() error {
	if runtime.GOOS == "darwin" {
		return fmt.Errorf("%w: this program was built without cgo; run xcode-select --install, and build it with CGO_ENABLED=1", driver.ErrNoDevice)
	}
	return fmt.Errorf("%w: Metal exists only on macOS", driver.ErrNoDevice)
}
