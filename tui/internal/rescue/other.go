//go:build !linux && !darwin

package rescue

import "errors"

// Watch is not available on this system.
func Watch() (stop func(), err error) { return nil, errors.ErrUnsupported }
