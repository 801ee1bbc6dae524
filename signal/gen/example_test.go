package gen_test

import (
	"fmt"
	"log"

	"github.com/spectrum/spectrum/signal/gen"
)

func ExampleParse() {
	spec, err := gen.Parse("sine=440,amp=0.5+white,amp=10m,seconds=2", 0)
	if err != nil {
		log.Fatal(err)
	}
	spec.Terms[0].Freq *= 2
	fmt.Println(spec)
	// Output: gen:sine=880,amp=0.5+white,amp=0.01,n=96000
}
