package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A console prints results on standard output and messages on standard error.
type console struct {
	*bufio.Writer
	theme         *theme.Theme
	terminal      bool // standard output is one
	width, height int
}

func newConsole() *console {
	c := &console{Writer: bufio.NewWriter(os.Stdout), terminal: term.IsTerminal(int(os.Stdout.Fd())), width: 100, height: 40}
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 && height > 0 {
		c.width, c.height = max(40, min(width, 160)), height
	}
	profile := colorprofile.NoTTY
	if c.terminal {
		profile = colorprofile.Env(os.Environ())
	}
	c.theme = theme.New(profile, !lightBackground())
	return c
}

// lightBackground goes by COLORFGBG, since a command cannot wait for a terminal's answer.
func lightBackground() bool {
	colours := os.Getenv("COLORFGBG")
	background, err := strconv.Atoi(colours[strings.LastIndex(colours, ";")+1:])
	return err == nil && slices.Contains([]int{7, 15}, background)
}

// outliveReader makes a closed pipe swallow output instead of ending the process.
// Call it before anything is printed.
func (c *console) outliveReader() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	c.Reset(forgiving{os.Stdout})
}

type forgiving struct{ io.Writer }

func (w forgiving) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	}
	return n, err
}

func (c *console) flush() error {
	if err := c.Flush(); err != nil {
		return fmt.Errorf("cannot print the result: %w", err)
	}
	return nil
}

// report prints a message on one line, after what has been printed so far.
func (c *console) report(message string) {
	_ = c.Flush() // A write error stays in the writer, for flush.
	fmt.Fprintln(os.Stderr, "spectrum:", text.Escape(message))
}

func (c *console) warn(source string, warnings []string) {
	for _, warning := range warnings {
		c.report(source + ": warning: " + warning)
	}
}

// draw prints a canvas of the given size.
func (c *console) draw(width, height int, draw func(plot.Canvas)) {
	canvas := plot.NewCanvas(width, height, c.theme)
	draw(canvas)
	fmt.Fprintln(c, canvas.String())
}

func (c *console) line(spans ...plot.Span) {
	c.draw(plot.SpansWidth(spans...), 1, func(canvas plot.Canvas) { canvas.Spans(0, 0, spans...) })
}

func (c *console) blank() { fmt.Fprintln(c) }

// heading prints a name and, beside it, a description.
func (c *console) heading(name, description string) {
	title, rest := plot.Span{Text: name, Style: c.theme.Title}, plot.Span{Text: "  " + description, Style: c.theme.Dim}
	if c.fits(plot.SpansWidth(title, rest)) || description == "" {
		c.line(title, rest)
	} else {
		c.line(title)
		c.note(description)
	}
}

func (c *console) note(lines ...string) {
	for _, line := range lines {
		parts := []string{line}
		if !c.fits(plot.Width(line)) {
			parts = plot.Wrap(text.Escape(line), c.width)
		}
		for _, part := range parts {
			c.line(plot.Span{Text: part, Style: c.theme.Dim})
		}
	}
}

// fits reports whether a line may be that wide. Only a terminal has an edge.
func (c *console) fits(width int) bool { return width <= c.width || !c.terminal }

// tables prints tables side by side if they fit, and otherwise one below another.
func (c *console) tables(tables ...plot.Table) {
	const gap = 5
	width, height := -gap, 0
	for _, table := range tables {
		w, h := table.Size()
		width, height = width+gap+w, max(height, h)
	}
	if width > c.width && len(tables) > 1 {
		c.tables(tables[0])
		c.blank()
		c.tables(tables[1:]...)
		return
	}
	if !c.fits(width) && len(tables[0].Spare) > 0 {
		width = c.width
	}
	c.draw(width, height, func(canvas plot.Canvas) {
		for _, table := range tables {
			table.Draw(canvas)
			w, _ := table.Size()
			_, canvas = canvas.SplitLeft(w + gap)
		}
	})
}

// plotHeight returns the rows for a plot that leave room for its table.
func (c *console) plotHeight() int { return max(10, min(c.height/2-2, 18)) }

// chart prints a chart and, if it has several series, their names.
func (c *console) chart(chart plot.Chart, lines bool, names ...string) {
	chart.Lines = lines
	c.blank()
	c.draw(c.width, c.plotHeight(), func(canvas plot.Canvas) { chart.Draw(canvas) })
	if len(names) > 1 {
		var legend []plot.Span
		for i, name := range names {
			entry := plot.Span{Text: "━ " + name + "  ", Style: c.theme.Series(i)}
			if i > 0 && plot.SpansWidth(legend...)+plot.SpansWidth(entry) > c.width {
				c.line(legend...)
				legend = nil
			}
			legend = append(legend, entry)
		}
		c.line(legend...)
	}
}
