package gpu

import (
	"io/fs"
	"regexp"
	"testing"

	"github.com/spectrum/spectrum/shaders"
)

// The limits of an Apple GPU and of an H100, for listing variants without either.
var (
	appleLimits  = DeviceInfo{Driver: "metal", SharedBytes: 32 << 10, MaxThreads: 1024, Units: 8, MaxBuffer: 4 << 30, Memory: 5 << 30, Align: 256, Unified: true, Direct: true}
	hopperLimits = DeviceInfo{Driver: "cuda", SharedBytes: 227 << 10, MaxThreads: 1024, Units: 132, MaxBuffer: 80 << 30, Memory: 80 << 30, Align: 16, Direct: true}
)

func TestSuites(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		unrun, checked := shippedKernels(t), 0
		for _, s := range suites {
			t.Run(s.name, func(t *testing.T) {
				check := s.run(t.Context(), d)
				if check.Err != nil {
					t.Fatal(check.Err)
				}
				checked++
				for _, kernel := range check.Kernels {
					delete(unrun, kernel)
				}
			})
		}
		if checked == len(suites) && len(unrun) > 0 {
			t.Errorf("no suite's check launches these kernels: %v", unrun)
		}
	})
}

// shippedKernels returns the file of each kernel in package shaders.
func shippedKernels(t *testing.T) map[string]string {
	t.Helper()
	files, err := fs.Glob(shaders.Files(), "*.h")
	if err != nil {
		t.Fatal(err)
	}
	kernels := map[string]string{}
	declaration := regexp.MustCompile(`(?m)^\s*(?:KERNEL|DENSE_KERNEL\(.*?\))\s+(\w+)\s*\(`)
	for _, file := range files {
		text, err := fs.ReadFile(shaders.Files(), file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range declaration.FindAllSubmatch(text, -1) {
			kernels[string(match[1])] = file
		}
	}
	return kernels
}

func TestEveryKernelIsAmongTheVariants(t *testing.T) {
	unlisted := shippedKernels(t)
	for _, s := range suites {
		for _, p := range append(s.variants(appleLimits), s.variants(hopperLimits)...) {
			delete(unlisted, p.Entry)
		}
	}
	for kernel, file := range unlisted {
		t.Errorf("no suite lists kernel %s of %s among its variants", kernel, file)
	}
}
