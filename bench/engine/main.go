// Command engine times the tensor engine beside NumPy on the CPU, and beside
// PyTorch on CUDA, and prints Markdown tables of the ratios. bench/engine/run
// builds and runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/gpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

var (
	python   = flag.String("python", "python3", "the Python `program` that has the peers")
	backends = flag.String("backends", "cpu,cuda", "what to time; a GPU driver that is absent is skipped")
	only     = flag.String("only", "", "a `pattern` that picks jobs by name")
	types    = flag.String("types", "float32,int32,float64", "the element types to time on the CPU")
	side     = flag.Int("side", 0, "the side of the square inputs, a multiple of 16 (default 4096, and on a GPU also 16384)")
	rounds   = flag.Int("rounds", 5, "how many turns each side gets; its best counts")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *side != 0 && (*side < 64 || *side%16 != 0) {
		log.Fatalf("-side %d: give a multiple of 16, from 64 up", *side)
	}
	for name := range strings.SplitSeq(*backends, ",") {
		if name == "cpu" {
			compare(cpu.New(), "numpy", 1, []int{4096})
		} else if backend, err := gpu.Open(name, 0); err != nil {
			fmt.Printf("Not timed: %v\n", err)
		} else {
			compare(backend, "torch", 30, []int{4096, 16384})
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func need[T any](value T, err error) T {
	check(err)
	return value
}

// A contest times both sides in turn, each on data that is already on its device.
type contest struct {
	engine  tensor.Engine
	peer    *peer
	library string
	repeats int // runs in one turn, before waiting for the device
}

func compare(backend signal.Backend, library string, repeats int, sides []int) {
	defer backend.Close()
	c := contest{backend.Engine(), startPeer(*python, library), library, repeats}
	defer c.peer.stop()
	if *side > 0 {
		sides = []int{*side}
	}
	for _, n := range sides {
		for _, typ := range []tensor.Type{tensor.Float32, tensor.Int32, tensor.Float64} {
			if strings.Contains(*types, typ.String()) && (library == "numpy" || typ == tensor.Float32) {
				fmt.Printf("### %s (%s) against %s: %v, %d×%d\n\n", backend.Device().Backend, backend.Device().Name, c.peer.name, typ, n, n)
				c.table(typ, n)
			}
		}
	}
}

func (c contest) table(typ tensor.Type, n int) {
	o := newOperands(c.engine, typ, n)
	defer o.close()
	c.peer.time(fmt.Sprintf("prepare(%q, %d)", typ, n), 1)
	fmt.Println("| Job | Ours, ms | Peer, ms | Speed-up |\n|---|---:|---:|---:|")
	logs, singles, worst, worstName := 0.0, 0, math.Inf(1), ""
	picked := need(regexp.Compile(*only))
	for _, j := range o.jobs() {
		statement := map[string]string{"numpy": j.numpy, "torch": j.torch}[c.library]
		if statement == "" || !picked.MatchString(j.name) {
			continue
		}
		ours, theirs := c.time(j.run, statement)
		ratio := theirs / ours
		fmt.Printf("| %s | %.3g | %.3g | %.2f× |\n", j.name, 1e3*ours, 1e3*theirs, ratio)
		if j.single {
			logs, singles = logs+math.Log(ratio), singles+1
		}
		if ratio < worst {
			worst, worstName = ratio, j.name
		}
	}
	if singles > 0 {
		fmt.Printf("| **Geometric mean of %d single element-wise operations and reductions** | | | **%.2f×** |\n", singles, math.Exp(logs/float64(singles)))
	}
	fmt.Printf("| **Worst: %s** | | | **%.2f×** |\n\n", worstName, worst)
}

// time gives each side one turn more than -rounds says, since the first also warms up.
func (c contest) time(run func() error, statement string) (ours, theirs float64) {
	ours, theirs = math.Inf(1), math.Inf(1)
	for range *rounds + 1 {
		start := time.Now()
		for range c.repeats {
			check(run())
		}
		check(c.engine.Sync())
		ours = min(ours, time.Since(start).Seconds()/float64(c.repeats))
		theirs = min(theirs, c.peer.time(statement, c.repeats))
	}
	return ours, theirs
}
