//go:build crosscheck

// These tests need the tools that .ci/metal installs.

package gpu

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spectrum/spectrum/gpu/cuda"
	"github.com/spectrum/spectrum/internal/metaltest/msl"
)

// eachVariant calls check, in parallel, with the text of every variant of every
// suite for a device with the given limits.
func eachVariant(t *testing.T, limits DeviceInfo, check func(p Program, text string) error) {
	dialect := suite{name: "dialect", variants: func(DeviceInfo) []Program { return []Program{dialectProgram} }}
	seen := map[string]bool{} // kernels of one file may share a text
	for _, s := range append(suites, dialect) {
		for _, p := range s.variants(limits) {
			p = p.fitted(limits)
			text, err := p.text(limits.Driver)
			if err == nil {
				err = p.within(limits.MaxThreads, p.SharedBytes, limits)
			}
			if err != nil {
				t.Errorf("%s: %v", s.name, err)
			}
			if err != nil || seen[text] {
				continue
			}
			seen[text] = true
			t.Run(s.name+"/"+p.Entry, func(t *testing.T) {
				t.Parallel()
				if err := check(p, text); err != nil {
					t.Errorf("%v\nwith %s", err, strings.Join(strings.Fields(strings.ReplaceAll(p.macros(), "#define", "")), " "))
				}
			})
		}
	}
}

func nvrtcCheck(t *testing.T) func(Program, string) error {
	const newestCUDA, hopper = 13, 90
	compiler, err := cuda.FindCompiler(newestCUDA, hopper)
	if err != nil {
		t.Fatal(err)
	}
	return func(p Program, text string) error {
		cubin, err := compiler.Compile(text, p.Entry)
		if err == nil && !strings.Contains(string(cubin), "\x00"+p.Entry+"\x00") {
			return fmt.Errorf("the compiled code has no kernel %s", p.Entry)
		}
		return err
	}
}

func TestVariantsCompileWithNVRTC(t *testing.T) { eachVariant(t, hopperLimits, nvrtcCheck(t)) }

func TestVariantsFollowMetalsRules(t *testing.T) {
	eachVariant(t, appleLimits, func(p Program, text string) error { return msl.Lint(text, p.Entry) })
}

// The planner can make variants without number, so the suites list a sample.
// This test keeps that sample complete: no kernel text may escape the others.
func TestVariantsReachEveryBranch(t *testing.T) {
	var mu sync.Mutex
	reached := map[string]bool{}
	t.Run("variants", func(t *testing.T) {
		eachVariant(t, appleLimits, func(_ Program, text string) error {
			branches, err := msl.Branches(text)
			mu.Lock()
			defer mu.Unlock()
			for place, taken := range branches {
				reached[place] = reached[place] || taken
			}
			return err
		})
	})
	for _, place := range slices.Sorted(maps.Keys(reached)) {
		if !reached[place] {
			t.Errorf("no suite lists a variant that compiles the branch at %s", place)
		}
	}
}

func TestNVRTCFindsAPlantedFault(t *testing.T) {
	p := Program{Entry: "k", Threads: 1, Source: "KERNEL k(OUT(float2, out, 0), PARAMS(int, p, 1)) { out[0] = out[1].yx; }"}
	text, err := p.text("cuda")
	if err == nil {
		err = nvrtcCheck(t)(p, text)
	}
	if err == nil || !strings.Contains(err.Error(), `source(1): error`) {
		t.Errorf("a swizzle, which CUDA lacks, gave %v", err)
	}
}
