package input

import (
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipe asks for a pipe of 1 MiB instead of 64 KiB, so that its two ends
// wake each other less often. It leaves any other kind of file as it is.
func WidenPipe(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
