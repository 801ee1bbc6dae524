package gpu

import (
	"errors"
	"os"
	"os/exec"
	"testing"
)

// A fault spoils CUDA for the rest of a process, so this test runs in its own.
func TestKernelFaultIsReported(t *testing.T) {
	eachRig(t, func(r rig) {
		if r.info.Driver != "cuda" {
			r.Skip("only CUDA has a safe way to make a kernel fail")
		}
		if os.Getenv("SPECTRUM_TEST_CHILD") == "" {
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "SPECTRUM_TEST_CHILD=1", "SPECTRUM_TEST_DRIVERS=cuda")
			if output, err := child.CombinedOutput(); err != nil {
				r.Fatalf("%v\n%s", err, output)
			}
			return
		}
		q := r.queue()
		q.Launch(r.kernel(Program{Entry: "fail", Native: true, Source: `extern "C" __global__ void fail() { __trap(); }`}), 1, nil)
		if err := q.Finish(); !errors.Is(err, ErrLaunch) {
			r.Errorf("a kernel that traps gave %v", err)
		}
	})
}
