package tensor_test

import (
	"errors"
	"fmt"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal/tensor"
)

// A chain of steps runs in one pass. On the CPU, Wrap makes a tensor of the
// slice itself, and Download has nothing to copy.
func ExampleApply() {
	backend := cpu.New()
	defer backend.Close()

	values := []float32{-1e30, -0.5, 0, 1e30}
	x, err := tensor.Wrap(backend.Engine(), values)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer x.Close()
	chain, err := tensor.ParseChain("mul=2,add=1,sigmoid,square")
	if err != nil {
		fmt.Println(err)
		return
	}
	if err := errors.Join(tensor.Apply(x, x, chain...), tensor.Download(values, x)); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%.4f\n", values)
	// Output: [0.0000 0.2500 0.5344 1.0000]
}

// Views cost nothing, and any operation takes them.
func Example() {
	backend := cpu.New()
	defer backend.Close()
	engine := backend.Engine()

	m, err1 := tensor.From(engine, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	gram, err2 := tensor.New(engine, tensor.Float32, 2, 2)
	trace, err3 := tensor.New(engine, tensor.Float32)
	if err := errors.Join(err1, err2, err3); err != nil {
		fmt.Println(err)
		return
	}
	defer m.Close()
	defer gram.Close()
	defer trace.Close()

	if err := errors.Join(tensor.MatMul(gram, m, m.Transpose()), tensor.Sum(trace, gram.Diagonal())); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(trace.Item())
	fmt.Println(tensor.Add(gram, gram, m))
	// Output:
	// 91 <nil>
	// tensor.Add(float32[2 2], float32[2 2], float32[2 3]): Broadcast: shape [2 3] does not stretch to [2 2]
}
