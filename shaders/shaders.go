// Package shaders holds every GPU kernel once, in a dialect of C that Metal, CUDA
// and OpenCL all compile, and the prelude that defines that dialect for each.
// docs/kernels.md describes the dialect.
package shaders

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed *.h prelude/*.h
var files embed.FS

// Files returns the kernel files, which end in .h, and the folder of preludes.
func Files() fs.FS { return files }

// Prelude returns the text that defines the dialect for "metal", "cuda" or "opencl".
func Prelude(driver string) (string, error) {
	text, err := files.ReadFile("prelude/" + driver + ".h")
	if err != nil {
		return "", fmt.Errorf("no prelude for driver %q", driver)
	}
	return string(text), nil
}

// Expand replaces each line #include "name.h" of source by that kernel file,
// because compilers that run inside a driver have no include path. A file is
// included once, where it is first named, whatever #if surrounds that line.
// Compilers' messages keep each file's own name and line numbers.
func Expand(name, source string) (string, error) {
	var out strings.Builder
	err := expand(&out, name, source, map[string]bool{})
	return out.String(), err
}

func expand(out *strings.Builder, name, source string, included map[string]bool) error {
	fmt.Fprintf(out, "#line 1 %q\n", name)
	number := 0
	for line := range strings.Lines(source) {
		number++
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), `#include "`)
		if !ok {
			out.WriteString(line)
			continue
		}
		if file, _, _ := strings.Cut(rest, `"`); !included[file] {
			included[file] = true
			text, err := files.ReadFile(file)
			if err != nil {
				return fmt.Errorf("%s:%d: there is no kernel file %q to include", name, number, file)
			}
			if err := expand(out, file, string(text), included); err != nil {
				return err
			}
		}
		fmt.Fprintf(out, "#line %d %q\n", number+1, name)
	}
	out.WriteByte('\n')
	return nil
}
