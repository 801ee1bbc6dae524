package msl

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// asHost drops Metal's address spaces, which the host does not have.
const asHost = `
#define kernel static
#define device
#define threadgroup
#define thread
#define constant const
`

// hints are what would only make the host's compiler slow.
var hints = regexp.MustCompile(`(?m)^#pragma clang loop.*$|__attribute__\(\(always_inline\)\)`)

// Compile lints a program and builds it, with sanitizers, into a shared object that
// exports what launch.h describes. It returns the object's path in dir, where it
// stays for the next call with the same source.
func Compile(source, dir string) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%x.so", sha256.Sum256([]byte(source))))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := Lint(source, ""); err != nil {
		return "", err
	}
	text, err := translate(source)
	if err != nil {
		return "", err
	}
	partial := fmt.Sprint(path, os.Getpid())
	_, err = clang(text, "-x", "c++", "-std=c++14", "-w", "-O1", "-gline-tables-only", "-Xclang", "-cl-single-precision-constant",
		"-fsanitize=address,alignment", "-fno-sanitize-recover=all", "-fPIC", "-shared", "-o", partial, "-lm")
	if err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

// translate turns a program into C++ for the host. One group runs at a time there,
// so threadgroup memory becomes static.
func translate(source string) (string, error) {
	library, program, err := preprocess(header("launch.h"), source)
	if err != nil {
		return "", err
	}
	kernels, err := parse(program)
	if err != nil {
		return "", err
	}
	program = rewriteArrays(program, kernels, func(k kernel, i int, declaration string) string {
		return fmt.Sprintf("%[1]s (void)&host::Tally<&bytes_of_%[2]s, %[3]d, sizeof %[4]s>::added; host::double_threadgroup_array(&%[4]s, sizeof %[4]s);",
			strings.Replace(declaration, "threadgroup", "static", 1), k.name, i, k.arrays[i].name)
	})
	var before, after strings.Builder
	for _, k := range kernels {
		fmt.Fprintf(&before, "static unsigned long bytes_of_%s;\n", k.name)
		after.WriteString(k.export())
	}
	return library + before.String() + asHost + hints.ReplaceAllString(program, "") + after.String(), nil
}

// export returns the definition of the kernel's KernelEntry.
func (k kernel) export() string {
	values := make([]string, len(k.arguments))
	for i, a := range k.arguments {
		switch target, isReference := strings.CutSuffix(a.declared, "&"); {
		case a.attribute != "buffer":
			values[i] = threadIDs[a.attribute]
		case isReference:
			values[i] = fmt.Sprintf("*(%[1]s *)host::double_argument(launch, %[2]s, sizeof(%[1]s))", target, a.index)
		default:
			values[i] = fmt.Sprintf("(%[1]s)host::double_argument(launch, %[2]s, sizeof *(%[1]s)0)", a.declared, a.index)
		}
	}
	return fmt.Sprintf(`
static void run_kernel_%[1]s(const host::Launch &launch, unsigned thread_index) { ::%[1]s(%[2]s); }
extern "C" const host::KernelEntry kernel_entry_%[1]s = {run_kernel_%[1]s, %[3]s, &bytes_of_%[1]s};
`, k.name, strings.Join(values, ", "), cmp.Or(k.maxThreads, "0"))
}
