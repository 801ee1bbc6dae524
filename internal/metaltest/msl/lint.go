package msl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// threadgroupBytes is the threadgroup memory of an Apple GPU.
const threadgroupBytes = 32 << 10

// asOpenCL turns Metal into C++ for OpenCL, whose address spaces clang checks in
// the same way, and bans what Metal lacks or reserves.
const asOpenCL = `
#define device __global
#define threadgroup __local
#define thread __private
#pragma GCC poison double goto new delete virtual try throw noexcept typeid dynamic_cast register thread_local
#pragma GCC poison vertex fragment threadgroup_imageblock ray_data object_data main
`

// libraryNames are some of the names that Metal's library declares and the
// stand-in does not. Declaring one again at program scope makes its uses ambiguous.
const libraryNames = `access address all any array atomic bfloat bias clamp clz complex component coord cospi cross ctz determinant
distance divide dot exp10 extract_bits faceforward fast fdim filter fract frexp hadd ilogb imaginary insert_bits ldexp length level
matrix max3 median3 mesh min3 mix modf normalize popcount powr quad reflect refract reverse_bits rotate rsqrt sampler saturate
select sign signbit sincos sinpi smoothstep step tanpi transpose uniform vec`

// Lint reports where a program, as Metal would receive it, breaks the language's
// rules. If entry is not empty, that kernel must exist and fit an Apple GPU.
func Lint(source, entry string) error {
	library, program, err := preprocess("#define LINT\n", source)
	if err != nil {
		return err
	}
	kernels, err := parse(program)
	if err != nil {
		return err
	}
	if entry != "" && !slices.ContainsFunc(kernels, func(k kernel) bool { return k.name == entry }) {
		return fmt.Errorf("there is no kernel %s", entry)
	}
	for _, k := range kernels {
		if err := k.checkArguments(); err != nil {
			return fmt.Errorf("kernel %s: %w", k.name, err)
		}
	}
	program = rewriteArrays(program, kernels, func(k kernel, i int, declaration string) string {
		if k.name != entry || i < len(k.arrays)-1 {
			return declaration
		}
		var sizes []string
		for _, a := range k.arrays {
			sizes = append(sizes, "(sizeof("+a.name+") + 15) / 16 * 16")
		}
		return fmt.Sprintf(`%s static_assert(%s <= %d, "too much threadgroup memory");`, declaration, strings.Join(sizes, " + "), threadgroupBytes)
	})
	// Metal can copy a struct out of constant memory, and C++ for OpenCL cannot.
	program = regexp.MustCompile(`\bconstant(\s+\w+\s*&)`).ReplaceAllString(program, "const device$1")

	tree, err := clang("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"+library+asOpenCL+"struct program_starts;\n"+program,
		"-fsyntax-only", "-x", "clcpp", "-cl-std=clc++1.0", "-target", "spir64", "-cl-no-stdinc", "-Xclang", "-cl-ext=-cl_khr_fp64",
		"-cl-single-precision-constant", "-Wno-everything", "-Werror=pre-c++17-compat", "-Werror=c++11-narrowing", "-Werror=c99-designator",
		"-Werror=address-space-conversion", "-Xclang", "-ast-dump")
	if err != nil {
		return err
	}
	_, tree, _ = strings.Cut(tree, "program_starts")
	return checkTree(tree)
}

func (k kernel) checkArguments() error {
	buffers := 0
	for _, a := range k.arguments {
		switch {
		case threadIDs[a.attribute] != "":
			if a.declared != "uint" {
				return fmt.Errorf("%s must be a uint, like the other ids", a.attribute)
			}
		case a.attribute != "buffer":
			return fmt.Errorf("unknown attribute %s", a.attribute)
		case a.index != strconv.Itoa(buffers) || buffers > 30:
			return fmt.Errorf("buffer index %s should be %d: indices count from 0 to at most 30, each once", a.index, buffers)
		case !regexp.MustCompile(`(?s)\b(device|constant)\b.*[*&]`).MatchString(a.declared):
			return fmt.Errorf("buffer %s must be a pointer or reference in the device or constant address space", a.index)
		default:
			buffers++
		}
	}
	return nil
}

// treeRules match the lines of clang's syntax tree that Metal would refuse.
// A pointer or reference that names no address space appears there as __generic.
var treeRules = []struct {
	pattern *regexp.Regexp
	breach  string
}{
	{regexp.MustCompile(`(?:Var|Field|Typedef)Decl .*:\d+ (?:used |referenced )?(\w+ '[^']*__generic[^']*')`), "a pointer or reference without an address space"},
	{regexp.MustCompile(`(?:CStyle|CXX\w+)CastExpr [^']*('[^']*__generic[^']*\*[^']*')`), "a cast without an address space"},
	{regexp.MustCompile(`FunctionDecl .* (\w+ '[^'(]*__generic[^'(]*)\(`), "a result without an address space"},
	{regexp.MustCompile(`-VarDecl .* (\w+ '[^'*&]*__global[^'*&]*')`), "a global or static variable outside the constant address space"},
	{regexp.MustCompile(`('[^']*long long[^']*')`), "long long"},
	{regexp.MustCompile(`(LambdaExpr)`), "a lambda"},
	{regexp.MustCompile(`-(?:public|private|protected) ('.*')`), "a derived class"},
}

var programScope = regexp.MustCompile("^[|`]-(?:Function|Var|Typedef)Decl [^']* (\\w+) '")

func checkTree(tree string) error {
	var breaches []error
	scope, reserved := "", strings.Fields(libraryNames)
	for line := range strings.Lines(tree) {
		if strings.HasPrefix(line[1:], "-") {
			if m := programScope.FindStringSubmatch(line); m != nil {
				if scope = m[1]; slices.Contains(reserved, scope) {
					breaches = append(breaches, fmt.Errorf("%s is a name in Metal's library", scope))
				}
			}
		}
		if !suspect(line) {
			continue
		}
		for _, rule := range treeRules {
			if m := rule.pattern.FindStringSubmatch(line); m != nil && !isFlag(m[1]) {
				breaches = append(breaches, fmt.Errorf("in %s: %s: %s", scope, rule.breach, m[1]))
			}
		}
	}
	return errors.Join(breaches...)
}

// suspect spares most lines of a large tree the regular expressions.
func suspect(line string) bool {
	return slices.ContainsFunc([]string{"__generic", "VarDecl", "long long", "Lambda", "-p"}, func(word string) bool {
		return strings.Contains(line, word)
	})
}

// isFlag reports that what looked like a name is clang's note on a nameless
// parameter, such as that of an implicit copy constructor.
func isFlag(found string) bool {
	return strings.HasPrefix(found, "used '") || strings.HasPrefix(found, "referenced '")
}
