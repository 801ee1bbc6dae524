package shaders_test

import (
	"fmt"
	"log"
	"regexp"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/shaders"
)

func ExampleExpand() {
	text, err := shaders.Expand("mine.h", "#include \"probe.h\"\n#include \"probe.h\"\nint after;")
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#line") {
			fmt.Print(line)
		}
	}
	// Output:
	// #line 1 "mine.h"
	// #line 1 "probe.h"
	// #line 2 "mine.h"
	// #line 3 "mine.h"
}

func TestExpandNamesAMissingFile(t *testing.T) {
	_, err := shaders.Expand("mine.h", "\r\n  #include \"absent.h\"\r\n")
	if err == nil || !strings.Contains(err.Error(), `mine.h:2: there is no kernel file "absent.h"`) {
		t.Errorf("got %v", err)
	}
}

// OpenCL's prelude is the smallest: it defines the dialect's macros and no others.
func TestEveryPreludeDefinesTheDialect(t *testing.T) {
	smallest, err := shaders.Prelude("opencl")
	if err != nil {
		t.Fatal(err)
	}
	for _, driver := range []string{"metal", "cuda"} {
		prelude, err := shaders.Prelude(driver)
		if err != nil {
			t.Fatal(err)
		}
		for _, macro := range regexp.MustCompile(`#define ([A-Z_]+)`).FindAllStringSubmatch(smallest, -1) {
			if !regexp.MustCompile(`(#define|uint) ` + macro[1] + `\b`).MatchString(prelude) {
				t.Errorf("%s lacks %s", driver, macro[1])
			}
		}
	}
}
