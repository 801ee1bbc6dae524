package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/tui/pane"
	"github.com/spectrum/spectrum/tui/plot"
	"github.com/spectrum/spectrum/tui/theme"
)

// A field is one line of text being typed. The text input of Bubbles is not used,
// because its clipboard package searches the PATH at the start of every command.
type field struct {
	text   []rune
	cursor int
}

const longestField = 4096

func newField(s string) field { return field{[]rune(s), len([]rune(s))} }

func (f *field) String() string { return string(f.text) }

// edit acts on a key or a paste.
func (f *field) edit(msg tea.Msg) {
	typed, from, to := "", f.cursor, f.cursor
	switch msg := msg.(type) {
	case tea.PasteMsg:
		typed = strings.TrimSpace(msg.Content)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "left":
			f.cursor = max(f.cursor-1, 0)
		case "right":
			f.cursor = min(f.cursor+1, len(f.text))
		case "home", "ctrl+a":
			f.cursor = 0
		case "end", "ctrl+e":
			f.cursor = len(f.text)
		case "backspace", "ctrl+h":
			from = max(from-1, 0)
		case "delete":
			to = min(to+1, len(f.text))
		case "ctrl+u":
			from = 0
		default:
			typed = msg.Text
		}
	}
	if (typed != "" || from < to) && len(f.text)+len(typed) <= longestField {
		f.text, f.cursor = slices.Replace(f.text, from, to, []rune(typed)...), from+len([]rune(typed))
	}
}

// draw writes the text on the first row of c, scrolled to show the cursor.
func (f *field) draw(c plot.Canvas, hint string) {
	x := c.Spans(0, 0, span("› ", c.Theme.Accent), span(plot.FitEnd(string(f.text[:f.cursor]), c.W-4), c.Theme.Text))
	rest := append(slices.Clone(f.text[f.cursor:]), ' ')
	x = c.Spans(x, 0, span(string(rest[0]), theme.Style{Reverse: true}), span(string(rest[1:]), c.Theme.Text))
	if len(f.text) == 0 {
		c.Text(x, 0, hint, c.Theme.Dim)
	}
}

// A prompt is a dialog that asks for one line of text.
type prompt struct {
	title, hint string
	field       field
	err         error
	accept      func(string) (tea.Cmd, error)
	close       func()
}

// ask opens a prompt, which stays open while accept returns an error.
func (m *model) ask(title, hint, text string, accept func(string) (tea.Cmd, error)) {
	m.dialog = &prompt{title: title, hint: hint, field: newField(text), accept: accept, close: m.closeDialog}
}

func (p *prompt) Update(msg tea.Msg) tea.Cmd {
	p.field.edit(msg)
	return nil
}

func (p *prompt) Keys() []pane.Key {
	return []pane.Key{
		{Press: "enter", Help: "accept", Do: func(int) (cmd tea.Cmd) {
			if cmd, p.err = p.accept(strings.TrimSpace(p.field.String())); p.err == nil {
				p.close()
			}
			return cmd
		}},
		{Press: "esc", Help: "cancel", Do: act(func(int) { p.close() })},
	}
}

func (p *prompt) Draw(c plot.Canvas) {
	w := min(c.W, 72)
	note, style := p.hint, c.Theme.Dim
	if p.err != nil {
		note, style = p.err.Error(), c.Theme.Bad
	}
	_, inside := float(c, w, 3+len(plot.Wrap(note, w-4)), p.title)
	p.field.draw(inside, "")
	inside.Paragraph(1, note, style)
}
