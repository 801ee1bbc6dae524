// Command mslc is the Metal double's shader compiler. It reads a program from
// stdin, builds it into the folder that MSLC_CACHE names, and prints the path of
// the shared object.
package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spectrum/spectrum/internal/metaltest/msl"
)

func main() {
	path, err := compile()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(path)
}

func compile() (string, error) {
	source, err := io.ReadAll(os.Stdin)
	if err != nil {
		return "", err
	}
	return msl.Compile(string(source), cmp.Or(os.Getenv("MSLC_CACHE"), os.TempDir()))
}
