// Package pane is the contract between the terminal interface and its views.
package pane

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/tui/plot"
)

// A Pane is one view. No method may block: slow work runs in a command.
type Pane interface {
	// Update receives [Show], [Hide], the results of commands, and while the pane
	// is shown the mouse and any key that no [Key] took. It must ignore messages
	// that it does not know.
	Update(msg tea.Msg) tea.Cmd

	// Draw fills a blank canvas, which carries the pane's size and the theme.
	Draw(c plot.Canvas)

	// Keys returns the keys that apply now, the most useful first. They come
	// before the interface's own, of which a pane should leave alone Tab, ?, q
	// and the digits.
	Keys() []Key
}

// A Typist is a pane that sometimes takes text. While Typing, every key but
// Ctrl-C goes to the pane.
type Typist interface{ Typing() bool }

// Show tells a pane that it is on screen, and what the user is working on.
// It comes again whenever that changes.
type Show struct {
	// Context is done when the pane is hidden, or at the next Show.
	Context context.Context

	Source   signal.Source // can be read many times; nil if none is open yet
	Channel  int
	Backends signal.Backends
	Backend  string // the name of the chosen one, for Backends.Open
	Lines    bool   // the user has asked for charts without braille
}

// Hide tells a pane that it has left the screen, and should stop its work.
type Hide struct{}

// A Key is one line of help and the action behind it, so that the two agree.
type Key struct {
	Press string // keys as Bubble Tea names them, with spaces between: "left right"
	Label string // how to show them, such as "←→"; Press if empty
	Help  string // a word or two for the footer
	More  string // a fuller line for the list of all keys; Help if empty

	// Do is called with the place in Press of the key that was pressed.
	Do func(which int) tea.Cmd
}

// Dispatch runs the first of keys that matches a press, and reports whether any did.
func Dispatch(keys []Key, press tea.KeyPressMsg) (tea.Cmd, bool) {
	name := press.String()
	for _, key := range keys {
		if which := slices.Index(strings.Fields(key.Press), name); which >= 0 && key.Do != nil {
			return key.Do(which), true
		}
	}
	return nil, false
}
