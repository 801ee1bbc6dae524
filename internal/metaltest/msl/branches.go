package msl

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	branchDirective = regexp.MustCompile(`^\s*#\s*(if|ifdef|ifndef|elif|else)\b`)
	lineDirective   = regexp.MustCompile(`^#line (\d+) "(.*)"`)
)

// Branches returns, for the place "file:line" of each #if, #elif and #else in a
// program, whether the text under it is compiled.
func Branches(source string) (map[string]bool, error) {
	var marked strings.Builder
	var places []string
	file, number, open := "program", 1, false
	for line := range strings.Lines(source) {
		marked.WriteString(line)
		if branchDirective.MatchString(line) {
			places, open = append(places, fmt.Sprintf("%s:%d", file, number)), true
		}
		if open && !strings.HasSuffix(line, "\\\n") {
			fmt.Fprintf(&marked, "branch_%d_taken\n", len(places)-1)
			open = false
		}
		number++
		if m := lineDirective.FindStringSubmatch(line); m != nil {
			number, _ = strconv.Atoi(m[1]) // they are all digits
			file = m[2]
		}
	}
	_, program, err := preprocess("", marked.String())
	taken := map[string]bool{}
	for i, place := range places {
		taken[place] = strings.Contains(program, fmt.Sprintf("branch_%d_taken", i))
	}
	return taken, err
}
