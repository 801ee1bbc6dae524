package theme

import "strconv"

// A Color is a colour that the theme's terminal can show. The zero Color is the
// terminal's own foreground or background.
type Color uint32

// The top byte of a Color says how to read the rest.
const (
	basic   Color = 1 << 24 // one of the 16 named colours
	indexed Color = 2 << 24 // one of xterm's 256
	direct  Color = 3 << 24 // 0xRRGGBB
	kind    Color = 0xff << 24
)

// A Style is the look of a cell. The zero Style is the terminal's own.
type Style struct {
	FG, BG               Color
	Bold, Faint, Reverse bool
}

// Strong returns s in bold.
func (s Style) Strong() Style {
	s.Bold, s.Faint = true, false
	return s
}

// On returns s on the background of other.
func (s Style) On(other Style) Style {
	s.BG, s.Reverse = other.BG, other.Reverse
	return s
}

// AppendChange appends the escape sequence that takes a terminal from s to next,
// which is nothing when they are equal.
func (s Style) AppendChange(b []byte, next Style) []byte {
	if s == next {
		return b
	}
	b = append(b, "\x1b["...)
	if next == (Style{}) || s.Bold != next.Bold || s.Faint != next.Faint || s.Reverse != next.Reverse {
		s, b = Style{}, append(b, "0;"...)
		if next.Bold {
			b = append(b, "1;"...)
		}
		if next.Faint {
			b = append(b, "2;"...)
		}
		if next.Reverse {
			b = append(b, "7;"...)
		}
	}
	if s.FG != next.FG {
		b = next.FG.appendSGR(b, 30)
	}
	if s.BG != next.BG {
		b = next.BG.appendSGR(b, 40)
	}
	b[len(b)-1] = 'm'
	return b
}

// appendSGR appends the parameters that select c, each followed by a semicolon.
// The base is 30 for the foreground and 40 for the background.
func (c Color) appendSGR(b []byte, base Color) []byte {
	add := func(parameters ...Color) []byte {
		for _, p := range parameters {
			b = append(strconv.AppendUint(b, uint64(p&0xff), 10), ';')
		}
		return b
	}
	switch c & kind {
	case basic:
		return add(base + c&7 + (c>>3&1)*60)
	case indexed:
		return add(base+8, 5, c)
	case direct:
		return add(base+8, 2, c>>16, c>>8, c)
	}
	return add(base + 9)
}
