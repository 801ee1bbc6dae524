//go:build !linux

package input

import "os"

// WidenPipe does nothing: only Linux can resize a pipe.
func WidenPipe(*os.File) {}
