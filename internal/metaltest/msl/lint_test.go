//go:build crosscheck

package msl

import (
	"maps"
	"strings"
	"testing"
)

const usualArguments = "device float *out [[buffer(0)]], constant uint &n [[buffer(1)]], uint i [[thread_position_in_grid]]"

func program(before, arguments, body string) string {
	if arguments == "" {
		arguments = usualArguments
	}
	return "#include <metal_stdlib>\nusing namespace metal;\n" + before + "\nkernel void k(" + arguments + ") {" + body + "}\n"
}

func TestLintAcceptsValidMetal(t *testing.T) {
	source := program(`
typedef struct { float re, im; } Pair;
typedef struct { Pair pairs[2]; } Settings;
constant float steps[2] = {0.5f, 2.0};
inline Pair swapped(Pair p) { Pair q = {p.im, p.re}; return q; }
inline void grow(thread float *x, threadgroup const Pair *by) { *x += by->re; }
inline device float *second(device float *x) { return x + 1; }`,
		"device float *out [[buffer(0)]], constant Settings &s [[buffer(1)]], uint i [[thread_position_in_threadgroup]]", `
threadgroup Pair a[2048];
alignas(16) threadgroup float b[4096];
a[i] = swapped(s.pairs[i & 1]);
threadgroup_barrier(mem_flags::mem_threadgroup);
float length = steps[min(i, 1u)];
grow(&length, a);
*(device float2 *)second(out) = float2{length, b[0]} * 2;`)
	if err := Lint(source, "k"); err != nil {
		t.Error(err)
	}
}

func TestLintFindsPlantedFaults(t *testing.T) {
	for name, fault := range map[string]struct{ before, arguments, body, want string }{
		"variable named half":      {body: "uint half = n / 2; out[half] = 0;", want: "error"},
		"variable named thread":    {body: "uint thread = i; out[thread] = 0;", want: "error"},
		"variable named fragment":  {body: "uint fragment = i;", want: "poisoned"},
		"library name":             {before: "typedef float matrix;", want: "Metal's library"},
		"plain pointer":            {body: "float *p = out; *p = 0;", want: "without an address space"},
		"plain parameter":          {before: "void zero(float *p) { *p = 0; }", want: "without an address space"},
		"plain reference":          {before: "void zero(float &p) { p = 0; }", want: "without an address space"},
		"plain member":             {before: "struct Span { float *start; };", want: "without an address space"},
		"plain cast":               {body: "*(float2 *)out = 0;", want: "without an address space"},
		"plain result":             {before: "float *same(device float *p) { return p; }", want: "without an address space"},
		"wrong address space":      {before: "void zero(threadgroup float *p) {}", body: "zero(out);", want: "no matching function"},
		"cast between spaces":      {body: "*(thread float *)out = 0;", want: "error"},
		"write to a constant":      {body: "n = 0;", want: "error"},
		"const global":             {before: "const float gain = 2;", want: "outside the constant"},
		"static local":             {body: "static float sum = 0; out[0] = sum++;", want: "outside the constant"},
		"threadgroup in a helper":  {before: "float f() { threadgroup float s[2]; return s[0]; }", want: "error"},
		"double":                   {body: "double x = out[0];", want: "poisoned"},
		"long long":                {body: "out[0] = 1ull << n;", want: "long long"},
		"goto":                     {body: "goto end; end:;", want: "poisoned"},
		"lambda":                   {body: "auto f = [] {};", want: "lambda"},
		"derived class":            {before: "struct A {}; struct B : A {};", want: "derived"},
		"C library":                {body: "out[0] = log1p(out[0]);", want: "undeclared"},
		"mixed min":                {body: "out[0] = min(n, 1);", want: "ambiguous"},
		"sine of an integer":       {body: "out[0] = sin(i);", want: "ambiguous"},
		"narrowing":                {before: "struct A { float x; };", body: "A a = {i};", want: "narrowed"},
		"array of variable length": {body: "float a[n];", want: "not a constant"},
		"too much memory":          {body: "threadgroup float2 a[4096]; threadgroup float b[1];", want: "too much threadgroup"},
		"repeated index":           {arguments: "device float *a [[buffer(0)]], device float *b [[buffer(0)]]", want: "should be 1"},
		"buffer by value":          {arguments: "uint n [[buffer(0)]]", want: "pointer or reference"},
		"buffer without a space":   {arguments: "float *a [[buffer(0)]]", want: "address space"},
		"misspelt attribute":       {arguments: "uint i [[thread_in_grid]]", want: "unknown attribute"},
		"mixed ids":                {arguments: "uint i [[thread_position_in_grid]], uint2 g [[threadgroups_per_grid]]", want: "must be a uint"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			err := Lint(program(fault.before, fault.arguments, fault.body), "k")
			if err == nil || !strings.Contains(err.Error(), fault.want) {
				t.Errorf("got %v, want a complaint with %q", err, fault.want)
			}
		})
	}
}

func TestLintSeesWhichBranchesAreTaken(t *testing.T) {
	got, err := Branches("#line 10 \"a.h\"\n#if 1 && \\\n 0\n#ifdef X\n#endif\n#else\n#endif\n")
	if want := map[string]bool{"a.h:10": false, "a.h:12": false, "a.h:14": true}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
