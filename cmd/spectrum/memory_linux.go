package main

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// memoryLimit returns the least of the machine's memory, the container's cap and ulimit's.
func memoryLimit() uint64 {
	limit := uint64(math.MaxUint64)
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		limit = (machine.Totalram + machine.Totalswap) * uint64(machine.Unit)
	}
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var r syscall.Rlimit
		if syscall.Getrlimit(resource, &r) == nil {
			limit = min(limit, r.Cur)
		}
	}
	group, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // It is absent, or says "max", where there is no cap.
	if bytes, err := strconv.ParseUint(strings.TrimSpace(string(group)), 10, 64); err == nil {
		limit = min(limit, bytes)
	}
	return limit
}
