package gpu

import "context"

// A suite describes one family of kernels to the self-test, and to the checks
// that run without a GPU. Each family registers its own from an init function.
// A test fails if a kernel in package shaders belongs to none.
type suite struct {
	name string

	// variants returns programs that between them reach every branch of the
	// family's text that its planner can choose on a device with these limits.
	// Each one is compiled by NVRTC and checked against Metal's rules.
	variants func(DeviceInfo) []Program

	// check runs each kernel of the family on a small input, and fails unless the
	// results match the CPU's. It also runs on simulators, which manage about a
	// million kernel statements a second. It leaves the device open.
	check func(context.Context, *Device) error

	// firstUse says that check takes only a compilation or two, and belongs in the
	// quick check that a device passes before it is chosen automatically.
	firstUse bool
}

var suites []suite

func register(s suite) { suites = append(suites, s) }
