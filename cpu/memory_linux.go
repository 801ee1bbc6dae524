package cpu

import (
	"os"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large buffer most of its page faults and TLB misses.
func preferHugePages(b []byte) {
	skip := -uintptr(pointer(b)) % uintptr(os.Getpagesize())
	_ = unix.Madvise(b[skip:], unix.MADV_HUGEPAGE) // It is only advice.
}
