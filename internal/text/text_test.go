package text

import (
	"math"
	"testing"
)

func TestFormatting(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Escape("a\x1b[31m\n\xff\u202eµ\\"), `a\x1b[31m\n\xff\u202eµ\`},
		{Cell("=1+1"), "'=1+1"},
		{Cell(" @x"), "' @x"},
		{Cell("a-b"), "a-b"},
		{Number(64, 4), "64"},
		{Number(123456, 3), "123000"},
		{Number(1.25e-7, 2), "1.2e-07"},
		{Number(math.Copysign(0, -1), 3), "0"},
		{SI(44100, 3, "Hz"), "44.1 kHz"},
		{SI(999.96, 4, "Hz"), "1 kHz"},
		{SI(999999.9, 7, "Hz"), "999.9999 kHz"},
		{SI(-0.001, 3, ""), "-1m"},
		{SI(0, 3, "V"), "0 V"},
		{SI(1e30, 3, "V"), "1e+30 V"},
		{SI(math.Inf(1), 3, "V"), "+Inf V"},
		{Seconds(86400, 3), "24 h"},
		{Seconds(3.47e8, 2), "11 years"},
		{Seconds(0.004, 3), "4 ms"},
		{Count(1048576), "1,048,576"},
		{Count(-100), "-100"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestParseSI(t *testing.T) {
	for s, want := range map[string]float64{
		"48000": 48000, "48k": 48000, "2.048M": 2048000, "44.1 kHz": 44100, "1e3hz": 1000, "-310k": -310000, "5m": 0.005,
	} {
		if got, err := ParseSI(s, "Hz"); err != nil || got != want {
			t.Errorf("ParseSI(%q) = %v, %v; want %v", s, got, err, want)
		}
	}
	for _, s := range []string{"", "k", "Hz", "fast", "inf", "NaN", "1e999", "44,1k"} {
		if got, err := ParseSI(s, "Hz"); err == nil {
			t.Errorf("ParseSI(%q) = %v, want an error", s, got)
		}
	}
}
