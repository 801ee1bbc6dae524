package gpu_test

import (
	"context"
	"fmt"

	"github.com/spectrum/spectrum/gpu"
)

// This prints a report on each of the machine's GPUs. For a kernel of your own, see
// the program in examples/vectoradd.
func ExampleSelfTest() {
	found, missing := gpu.Devices()
	for _, info := range found {
		device, err := gpu.OpenDevice(info.Driver, info.Index)
		if err != nil {
			missing = append(missing, err)
			continue
		}
		fmt.Print(gpu.SelfTest(context.Background(), device))
		device.Close()
	}
	for _, err := range missing {
		fmt.Println(err)
	}
}
