package cpu_test

import (
	"fmt"
	"log"
	"math"
	"math/cmplx"

	"github.com/spectrum/spectrum/cpu"
)

func ExampleNewPlan() {
	x := make([]complex64, 1000)
	for j := range x {
		x[j] = complex64(cmplx.Rect(1, 2*math.Pi*50*float64(j)/1000))
	}
	plan, err := cpu.NewPlan[complex64](len(x))
	if err != nil {
		log.Fatal(err)
	}
	plan.Forward(x, x)
	fmt.Printf("bin 50: %.1f\n", real(x[50]))
	plan.Inverse(x, x)
	fmt.Printf("sample 0: %.3f\n", real(x[0]))
	// Output:
	// bin 50: 1000.0
	// sample 0: 1.000
}

func ExampleNewRealPlan() {
	plan, err := cpu.NewRealPlan[float64, complex128](4)
	if err != nil {
		log.Fatal(err)
	}
	spectrum := make([]complex128, plan.Bins())
	plan.Forward(spectrum, []float64{1, 2, 3, 4})
	fmt.Printf("%.0f\n", spectrum)
	// Output: [(10+0i) (-2+2i) (-2+0i)]
}

func ExamplePlan_ForwardBatch() {
	plan, err := cpu.NewPlan[complex128](2)
	if err != nil {
		log.Fatal(err)
	}
	signals := []complex128{1, 1, 3, -3}
	plan.ForwardBatch(signals, signals)
	fmt.Println(signals)
	// Output: [(2+0i) (0+0i) (0+0i) (6+0i)]
}
