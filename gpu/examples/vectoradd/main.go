// Command vectoradd shows how to run a kernel of your own: it adds two vectors on
// the first GPU that it finds, and verifies every element.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/spectrum/spectrum/gpu"
)

const count = 1024

const source = `
typedef struct { uint count; } AddParams;

KERNEL add(IN(float, a, 0), IN(float, b, 1), OUT(float, sum, 2), PARAMS(AddParams, p, 3)) {
  u64 i = GLOBAL_ID;
  if (i < p.count) sum[i] = a[i] + b[i];
}`

type addParams struct{ count uint32 }

func main() {
	log.SetFlags(0)
	found, missing := gpu.Devices()
	if len(found) == 0 {
		log.Fatal(errors.Join(missing...))
	}
	device, err := gpu.OpenDevice(found[0].Driver, found[0].Index)
	if err != nil {
		log.Fatal(err)
	}
	err = addAndVerify(device)
	device.Close() // frees the kernel, the queue and the buffers too
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("all %d sums are right on %s\n", count, found[0].Name)
}

func addAndVerify(device *gpu.Device) error {
	kernel, err := device.Compile(gpu.Program{Entry: "add", Source: source})
	if err != nil {
		return err
	}
	queue, err := device.NewQueue()
	if err != nil {
		return err
	}
	var a, b, sum gpu.Buffer
	for _, buffer := range []*gpu.Buffer{&a, &b, &sum} {
		if *buffer, err = device.NewHostBuffer(4 * count); err != nil {
			return err
		}
	}
	for i := range count {
		gpu.View[float32](a)[i] = float32(i)
		gpu.View[float32](b)[i] = float32(2 * i)
	}

	queue.Launch(kernel, kernel.Groups(count), gpu.Params(&addParams{count}), a, b, sum)
	if err := queue.Finish(); err != nil {
		return err
	}

	for i, got := range gpu.View[float32](sum) {
		if got != float32(3*i) {
			return fmt.Errorf("sum[%d] is %g, and should be %d", i, got, 3*i)
		}
	}
	return nil
}
