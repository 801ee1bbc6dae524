package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

var (
	shellBlock   = regexp.MustCompile("(?s)```sh\n(.*?)```")
	runsSpectrum = regexp.MustCompile(`^printf |(^|\| |parallel .*)spectrum( |$)`)
	helperTools  = regexp.MustCompile(`\b(parallel|jq|ffmpeg)\b`)
)

// runLines runs, in order and in one empty folder, the lines that call spectrum or make its input.
func runLines(t *testing.T, lines string) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash")
	}
	dir := t.TempDir()
	for line := range strings.Lines(lines) {
		if line = strings.TrimSpace(line); !runsSpectrum.MatchString(line) {
			continue
		}
		for _, tool := range helperTools.FindAllString(line, -1) {
			if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
				t.Skipf("no %s", tool)
			}
		}
		cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", line)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}

// Commands that need a terminal or hardware stand in blocks of another language than sh.
func TestTheCommandsInTheDocsRun(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			content, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			var lines strings.Builder
			for _, block := range shellBlock.FindAllStringSubmatch(string(content), -1) {
				lines.WriteString(block[1])
			}
			runLines(t, lines.String())
		})
	}
}

func TestEveryCommandAndFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range newApp().root().Commands() {
		if !cmd.Hidden && !strings.Contains(string(manual), "`spectrum "+cmd.Name()) {
			t.Errorf("the manual lacks the command %s", cmd.Name())
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(string(manual), "`--"+flag.Name) {
				t.Errorf("the manual lacks --%s of %s", flag.Name, cmd.Name())
			}
		})
	}
}
