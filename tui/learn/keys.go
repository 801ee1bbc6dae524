package learn

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/spectrum/spectrum/tui/pane"
)

// An option is a key that a page offers.
type option struct {
	press, help, more string
	do                func()
}

// Keys returns the keys that apply now.
func (c *Course) Keys() []pane.Key {
	key := func(press, label, help, more string, do func(which int)) pane.Key {
		return pane.Key{Press: press, Label: label, Help: help, More: more, Do: func(which int) tea.Cmd {
			do(which)
			return c.rebuild()
		}}
	}
	if !c.open {
		return []pane.Key{
			key("up down", "↑↓", "choose", "choose a lesson", c.upDown),
			key("enter right", "enter", "open", "open the lesson", func(int) { c.turnTo(c.lesson, 0) }),
			c.playKey(),
		}
	}
	dial := key("up down", "↑↓", c.scene.dial.name, "change the "+c.scene.dial.name, c.upDown)
	if c.typing {
		return []pane.Key{
			key("enter esc", "enter", "done", "stop typing", func(int) { c.typing = false }),
			key("backspace", "", "erase", "erase the last letter", func(int) { c.erase() }),
			dial,
		}
	}
	keys := []pane.Key{key("left right", "←→", "step", "previous or next step", c.leftRight)}
	if c.scene.dial.count > 1 {
		keys = append(keys, dial)
	}
	keys = append(keys, c.playKey(),
		key("esc", "", "lessons", "back to the list of lessons", func(int) { c.open, c.playing = false, false }))
	for _, o := range c.scene.options {
		keys = append(keys, key(o.press, "", o.help, o.more, func(int) { o.do() }))
	}
	return keys
}

func (c *Course) playKey() pane.Key {
	help := "play"
	if c.playing {
		help = "pause"
	}
	return pane.Key{Press: "space", Help: help, More: "play the lesson, or pause it", Do: func(int) tea.Cmd {
		if !c.open {
			c.turnTo(c.lesson, 0)
		}
		if c.playing = !c.playing; !c.playing {
			return c.rebuild()
		}
		c.ticker, c.played = c.ticker+1, choose(c.played < motion, c.played, 0)
		return tea.Batch(c.rebuild(), c.nextTick())
	}}
}

// upDown takes 0 for up and 1 for down.
func (c *Course) upDown(which int) {
	down := 2*which - 1
	c.playing, c.played = false, 0
	switch d := &c.scene.dial; {
	case !c.open:
		c.lesson = (c.lesson + down + len(c.lessons)) % len(c.lessons)
	case d.list && d.count > 0:
		d.at = (d.at + down + d.count) % d.count
	case d.count > 0:
		d.at = max(min(d.at-down, d.count-1), 0)
	}
}

// leftRight takes 0 for left and 1 for right. It runs on from one lesson into the
// next, and off either end of the course to the list.
func (c *Course) leftRight(which int) {
	c.playing = false
	by := 2*which - 1
	switch page, lesson := c.page+by, c.lesson+by; {
	case page >= 0 && page < len(c.pages):
		c.turnTo(c.lesson, page)
	case lesson < 0 || lesson == len(c.lessons):
		c.open = false
	case by > 0:
		c.turnTo(lesson, 0)
	default:
		c.turnTo(lesson, len(c.lessons[lesson].pages(c.choices))-1)
	}
}

// write adds the printable part of what was typed to the search phrase.
func (d *desk) write(typed string) {
	for _, r := range typed {
		if d.typing && unicode.IsPrint(r) && len(d.phrase)+len(string(r)) <= longestPhrase {
			d.phrase, d.searches = d.phrase+string(r), nil
		}
	}
}

func (d *desk) erase() {
	d.phrase, d.searches = strings.ToValidUTF8(d.phrase[:max(len(d.phrase)-1, 0)], ""), nil
}
