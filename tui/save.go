package tui

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/internal/scale"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
)

// ready returns the exporter of a result that needs no more work.
func ready(result export.Result) func(context.Context) (export.Result, error) {
	return func(context.Context) (export.Result, error) { return result, nil }
}

// save writes the view to a new file in the current folder.
func (m *model) save(format string) tea.Cmd {
	prepare := m.shown.(instrument).exporter()
	switch {
	case prepare == nil:
		m.say("There is nothing to save yet.")
		return nil
	case m.saving.running != nil:
		m.say("The last export is still being written.")
		return nil
	}
	stem := fileStem(m.subject.input().title()) + "-" + strings.ToLower(viewNames[m.view])
	m.say("Saving…")
	return start(m.ctx, &m.saving, nil, func(ctx context.Context, _ *reporter[string]) (string, error) {
		m.writing.Lock()
		defer m.writing.Unlock()
		result, err := prepare(ctx)
		if err != nil {
			return "", err
		}
		return result.SaveNew(ctx, stem, format)
	}, func(path string) tea.Cmd {
		m.say("Saved " + path)
		return nil
	})
}

// fileStem returns a title, without its extension, as a plain part of a file name.
func fileStem(title string) string {
	const longest = 40 // characters, each of up to four of a name's 255 bytes
	words := strings.FieldsFunc(strings.TrimSuffix(title, filepath.Ext(title)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	stem := []rune(strings.Join(words, "-"))
	return cmp.Or(string(stem[:min(len(stem), longest)]), "signal")
}

// flags returns those of the named flags that differ from their defaults, and the backend.
func (s subject) flags(names ...string) []string {
	values := map[string]string{
		"apply": s.steps(), "window": string(s.window), "scale": string(s.scale), "average": string(s.average),
		"time": rangeFlag(s.time), "freq": rangeFlag(s.band), "band": rangeFlag(s.base.Band),
		"size": countFlag(s.size, 2), "pad": countFlag(s.base.Pad, 2), "peaks": countFlag(s.base.Peaks, 1),
	}
	if s.base.Peaks == signal.NoPeaks {
		values["peaks"] = "0"
	}
	if s.op != signal.Sigmoid {
		values["op"] = string(s.op)
	}
	if s.base.Overlap != nil {
		values["overlap"] = strconv.FormatFloat(*s.base.Overlap, 'f', -1, 64)
	}
	if s.axis != scale.Linear && !s.info().Format.Complex {
		values["axis"] = string(axisName(s.axis))
	}
	if s.backendName != "auto" {
		values["backend"] = s.backendName
	}
	var args []string
	for _, name := range append(names, "backend") {
		if values[name] != "" {
			args = append(args, "--"+name, values[name])
		}
	}
	return args
}

func (s subject) liveFlags() []string {
	return s.flags("apply", "size", "window", "overlap", "scale", "average", "freq", "axis")
}

func countFlag(n, least int) string {
	if n < least {
		return ""
	}
	return strconv.Itoa(n)
}

func rangeFlag(r signal.Range) string {
	end := func(v float64) string {
		if math.IsInf(v, 0) {
			return ""
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	switch {
	case r == signal.Range{}:
		return ""
	case r.To == 0 && r.From > 0:
		return end(r.From) + ":"
	}
	return end(r.From) + ":" + end(r.To)
}

// commandLine returns the arguments of the command that gives the view's result.
func (m *model) commandLine() []string {
	name, flags := m.shown.(instrument).command()
	inputs := m.subject.inputs.list
	if m.feed != nil {
		name, flags = "", m.subject.liveFlags() // Only the interface can follow a stream.
	} else if !slices.Contains(flags, "--overlay") {
		inputs = inputs[m.subject.front:][:1]
	}
	args := []string{"spectrum"}
	if name != "" {
		args = append(args, name)
	}
	flagged := false
	for _, in := range inputs {
		path := in.name
		if strings.HasPrefix(path, "-") && path != "-" {
			path = "./" + path
		}
		args, flagged = append(args, path), flagged || in.flagged
	}
	if flagged {
		args = append(args, m.config.Flags...)
	}
	return append(args, flags...)
}

// shellLine joins arguments so that a POSIX shell reads them back unchanged.
func shellLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		special := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=:,./@%", r)
		}
		switch {
		case text.Escape(arg) != arg:
			// Only this form of quoting can spell out a control character.
			words[i] = "$'" + text.Escape(strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(arg)) + "'"
		case arg == "" || arg[0] == '=' || strings.ContainsFunc(arg, special):
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		default:
			words[i] = arg
		}
	}
	return strings.Join(words, " ")
}
