// Package msl stands in for Apple's shader compiler, which Linux lacks. With
// clang's help it checks a program against the rules of the Metal Shading
// Language, and compiles it for the host so that the Metal double can run it.
// It knows only the part of the language that our kernels use.
package msl

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

//go:embed metal_stdlib launch.h
var headers embed.FS

func header(name string) string {
	text, err := headers.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// clang runs the compiler on source, and returns its output or its complaints.
func clang(source string, args ...string) (string, error) {
	command := exec.Command("clang", append(append([]string{"-nostdinc", "-fno-color-diagnostics", "-fno-caret-diagnostics"}, args...), "-")...)
	command.Dir = os.TempDir()
	command.Stdin = strings.NewReader(source)
	var log bytes.Buffer
	command.Stderr = &log
	output, err := command.Output()
	if err != nil && log.Len() > 0 {
		err = errors.New(strings.TrimSpace(log.String()))
	}
	return string(output), err
}

// preprocess expands the macros in a program, with prefix before the stand-in
// library, and returns the two apart.
func preprocess(prefix, source string) (library, program string, err error) {
	const boundary = "static_assert(true, \"end of metal_stdlib\");"
	source = strings.ReplaceAll(source, "#include <metal_stdlib>", "")
	text, err := clang(prefix+header("metal_stdlib")+boundary+"\n#line 1 \"program\"\n"+source, "-E", "-x", "c++", "-undef")
	library, program, _ = strings.Cut(text, boundary)
	return library, program, err
}

// A kernel is an entry point in preprocessed text.
type kernel struct {
	name       string
	maxThreads string // an expression, or empty
	arguments  []argument
	arrays     []array
}

type argument struct {
	declared  string // its type
	attribute string // such as "buffer" or "thread_position_in_grid"
	index     string // of a buffer
}

// An array is a declaration of threadgroup memory: text[start:end].
type array struct {
	name       string
	start, end int
}

var (
	lineMarker        = regexp.MustCompile(`(?m)^#.*$`)
	kernelSignature   = regexp.MustCompile(`(?s)(?:\[\[max_total_threads_per_threadgroup\(([^\]]*)\)\]\]\s*)?\bkernel\s+void\s+(\w+)\s*\(([^{]*)\)\s*\{`)
	kernelArgument    = regexp.MustCompile(`(?s)^\s*(.*?)\w+\s*\[\[(\w+)(?:\((.*)\))?\]\]\s*$`)
	threadgroupMemory = regexp.MustCompile(`(?:alignas\(\d+\)\s*)?\bthreadgroup\s+\w+\s+(\w+)\s*(?:\[[^;]*\])?\s*;`)
)

// parse finds the kernels of a preprocessed program.
func parse(program string) ([]kernel, error) {
	// Blanking the line markers keeps every offset.
	program = lineMarker.ReplaceAllStringFunc(program, func(line string) string { return strings.Repeat(" ", len(line)) })
	var kernels []kernel
	signatures := kernelSignature.FindAllStringSubmatchIndex(program, -1)
	for i, at := range signatures {
		parts := kernelSignature.FindStringSubmatch(program[at[0]:at[1]])
		k := kernel{maxThreads: parts[1], name: parts[2]}
		for text := range strings.FieldsFuncSeq(strings.TrimSpace(parts[3]), func(r rune) bool { return r == ',' }) {
			a := kernelArgument.FindStringSubmatch(text)
			if a == nil {
				return nil, fmt.Errorf("kernel %s: argument %q has no attribute", k.name, strings.TrimSpace(text))
			}
			k.arguments = append(k.arguments, argument{strings.TrimSpace(a[1]), a[2], strings.TrimSpace(a[3])})
		}
		end := len(program)
		if i+1 < len(signatures) {
			end = signatures[i+1][0]
		}
		body := program[at[1]:end]
		for _, m := range threadgroupMemory.FindAllStringSubmatchIndex(body, -1) {
			k.arrays = append(k.arrays, array{body[m[2]:m[3]], at[1] + m[0], at[1] + m[1]})
		}
		kernels = append(kernels, k)
	}
	return kernels, nil
}

// rewriteArrays replaces each kernel's declarations of threadgroup memory.
func rewriteArrays(program string, kernels []kernel, rewrite func(k kernel, i int, declaration string) string) string {
	var out strings.Builder
	done := 0
	for _, k := range kernels {
		for i, a := range k.arrays {
			out.WriteString(program[done:a.start] + rewrite(k, i, program[a.start:a.end]))
			done = a.end
		}
	}
	return out.String() + program[done:]
}

// threadIDs gives the host's value for each attribute that identifies a thread.
var threadIDs = map[string]string{
	"thread_position_in_grid":        "launch.group * launch.threads + thread_index",
	"thread_position_in_threadgroup": "thread_index",
	"threadgroup_position_in_grid":   "launch.group",
	"threadgroups_per_grid":          "launch.groups",
	"threads_per_threadgroup":        "launch.threads",
}
