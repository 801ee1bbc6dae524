package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/gpu"
	"github.com/spectrum/spectrum/signal"
)

func backendNames() []string { return append([]string{"auto", "cpu", "gpu"}, gpu.Drivers()...) }

// A roster is the [signal.Backends] of this machine. Its backends last as long as
// the process: closing a GPU takes longer than leaving that to the system.
type roster struct {
	device string // the value of --device
	cpu    signal.Backend
	auto   signal.Backend

	mutex  sync.Mutex
	opened map[gpu.DeviceInfo]*gpu.Backend
}

func newRoster() *roster {
	r := &roster{cpu: cpu.New(), opened: map[gpu.DeviceInfo]*gpu.Backend{}}
	r.auto = newAuto(r.cpu, r.provenGPU)
	return r
}

func (r *roster) Open(name string) (signal.Backend, error) {
	drivers := []string{name}
	switch {
	case name == "auto":
		return r.auto, nil
	case name == "cpu":
		return r.cpu, nil
	case name == "gpu":
		drivers = gpu.Drivers()
	case !slices.Contains(gpu.Drivers(), name):
		return nil, fmt.Errorf("unknown backend %q: use one of %s", name, strings.Join(backendNames(), ", "))
	}
	info, err := r.find(drivers)
	if err != nil {
		return nil, err
	}
	b, err := r.open(info)
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (r *roster) GPUs() (found []signal.Backend, missing []error) {
	for _, driver := range gpu.Drivers() {
		if b, err := r.Open(driver); err != nil {
			missing = append(missing, err)
		} else {
			found = append(found, b)
		}
	}
	return found, missing
}

// find returns the first real GPU of the drivers that --device allows, or failing
// that an emulated one. It loads no more drivers than it must.
func (r *roster) find(drivers []string) (gpu.DeviceInfo, error) {
	// CUDA starts sooner with two hardware queues than with its usual eight.
	const queues = "CUDA_DEVICE_MAX_CONNECTIONS"
	_ = os.Setenv(queues, cmp.Or(os.Getenv(queues), "2")) // Only speed depends on it.

	var emulated []gpu.DeviceInfo
	var reasons []string
	for _, driver := range drivers {
		found, missing := gpu.Devices(driver)
		if found = slices.DeleteFunc(slices.Clone(found), r.passesOver); len(found) == 0 && len(missing) == 0 {
			reasons = append(reasons, fmt.Sprintf("%s has no device %q: see \"spectrum devices\"", driver, r.device))
		}
		for _, err := range missing {
			reasons = append(reasons, err.Error())
		}
		for _, info := range found {
			if !info.Emulated {
				return info, nil
			}
			emulated = append(emulated, info)
		}
	}
	if len(emulated) == 0 {
		return gpu.DeviceInfo{}, noGPUError(strings.Join(reasons, "; "))
	}
	return emulated[0], nil
}

// A noGPUError says why each driver had nothing to offer.
type noGPUError string

func (e noGPUError) Error() string { return string(e) }

// passesOver reports whether --device names some other device.
func (r *roster) passesOver(info gpu.DeviceInfo) bool {
	// A GPU's name may be mostly a number, as "4090" is, but no machine has that many.
	if index, err := strconv.Atoi(r.device); err == nil && index < 64 {
		return index != info.Index
	}
	return !strings.Contains(strings.ToLower(info.Name), strings.ToLower(r.device))
}

func (r *roster) open(info gpu.DeviceInfo) (*gpu.Backend, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.opened[info] == nil {
		b, err := gpu.Open(info.Driver, info.Index)
		if err != nil {
			return nil, err
		}
		r.opened[info] = b
	}
	return r.opened[info], nil
}

// provenGPU returns a real GPU that has passed a quick check, or nil if the
// machine has none.
func (r *roster) provenGPU(ctx context.Context) (signal.Backend, error) {
	if !mayHaveGPU() {
		return nil, nil
	}
	info, err := r.find(gpu.Drivers())
	if errors.As(err, new(noGPUError)) || info.Emulated {
		return nil, nil
	}
	b, err := r.open(info)
	if err != nil {
		return nil, err
	}
	return b, gpu.QuickCheck(ctx, b.GPU())
}

// mayHaveGPU is false on a Linux machine with no GPU's device file. That saves
// loading an OpenCL emulator, and the compiler in it, only to turn it down.
func mayHaveGPU() bool {
	return runtime.GOOS != "linux" || slices.ContainsFunc([]string{"nvidia*", "dri/render*", "kfd", "dxg", "mali*"}, func(pattern string) bool {
		found, _ := filepath.Glob("/dev/" + pattern)
		return len(found) > 0
	})
}
