package gpu_test

import (
	"fmt"
	"log"

	"github.com/spectrum/spectrum/gpu"
)

// Two transforms of four points each, on the first device that this machine has.
func ExampleNewPlan() {
	found, missing := gpu.Devices()
	if len(found) == 0 {
		log.Fatal(missing)
	}
	device, err := gpu.OpenDevice(found[0].Driver, found[0].Index)
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	plan, err := gpu.NewPlan(device, 4)
	if err != nil {
		fmt.Println(err)
		return
	}
	x := []complex64{1, 1, 1, 1, 1, 0, -1, 0}
	err = plan.Forward(x, x)
	fmt.Println(x, err) // 4, 0, 0, 0 and 0, 2, 0, 2
}
