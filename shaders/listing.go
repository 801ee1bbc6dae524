package shaders

import "strings"

// Listing returns the body of a kernel in textbook.h as the lessons show it:
// unindented by one level, and without the lines that only record which thread
// wrote a value. It returns nil if there is no such kernel.
func Listing(kernel string) []string {
	text, _ := files.ReadFile("textbook.h")
	_, rest, _ := strings.Cut(strings.ReplaceAll(string(text), "\r", ""), "KERNEL "+kernel+"(")
	_, rest, _ = strings.Cut(rest, "{\n")
	body, _, _ := strings.Cut(rest, "\n}")
	var lines []string
	for line := range strings.Lines(body) {
		if !strings.Contains(line, "WROTE") {
			lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(line, "  "), "\n"))
		}
	}
	return lines
}
