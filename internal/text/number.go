package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// prefixes are the SI prefixes from 1e-15 to 1e12, a factor of 1,000 apart.
var prefixes = [...]string{"f", "p", "n", "µ", "m", "", "k", "M", "G", "T"}

const unitPrefix = 5 // the index of the empty prefix

// Number returns v with at most the given significant digits and no trailing
// zeros. It uses an exponent only for very large and very small values.
func Number(v float64, digits int) string {
	v = round(v, digits)
	if size := math.Abs(v); size != 0 && (size < 1e-4 || size >= 1e9) {
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// round returns v rounded to the given significant digits, and never -0.
func round(v float64, digits int) float64 {
	if v == 0 {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', max(digits, 1)-1, 64), 64)
	return rounded
}

// SI returns v with at most the given significant digits, an SI prefix and a
// unit: "44.1 kHz". With no unit the prefix follows the number directly: "44.1k".
func SI(v float64, digits int, unit string) string {
	v = round(v, digits)
	prefix := ""
	if size := math.Abs(v); size >= 1e-15 && size < 1e15 {
		step := int(math.Floor(math.Log10(size)/3 + 1e-14))
		v /= math.Pow10(3 * step)
		prefix = prefixes[min(unitPrefix+step, len(prefixes)-1)]
	}
	if unit == "" {
		return Number(v, digits) + prefix
	}
	return Number(v, digits) + " " + prefix + unit
}

// Seconds returns a span of time in the unit that suits it: "4 ms", "24 h",
// "11 years".
func Seconds(s float64, digits int) string {
	if seconds, unit := TimeUnit(s); seconds > 1 {
		return Number(s/seconds, digits) + " " + unit
	}
	return SI(s, digits, "s")
}

// TimeUnit returns the length and name of the unit, from seconds to years, that
// suits a span of time.
func TimeUnit(s float64) (seconds float64, name string) {
	const minute, hour, day, year = 60, 3600, 86400, 365.25 * 86400
	switch size := math.Abs(s); {
	case size >= 2*year:
		return year, "years"
	case size >= 2*day:
		return day, "days"
	case size >= 2*hour:
		return hour, "h"
	case size >= 2*minute:
		return minute, "min"
	}
	return 1, "s"
}

// Duration returns a measured time to three digits: "12.3 µs".
func Duration(d time.Duration) string { return Seconds(d.Seconds(), 3) }

// Count returns n with its thousands marked: "1,048,576".
func Count[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// exponents maps each SI prefix, as people type it, to its power of ten.
var exponents = []struct{ prefix, exponent string }{
	{"n", "e-9"}, {"u", "e-6"}, {"µ", "e-6"}, {"m", "e-3"}, {"k", "e3"}, {"K", "e3"}, {"M", "e6"}, {"G", "e9"},
}

// ParseSI reads a finite number with an optional SI prefix and an optional unit:
// with unit "Hz" it takes "48000", "48k", "2.048M" and "44.1 kHz".
func ParseSI(s, unit string) (float64, error) {
	number := strings.TrimSpace(s)
	if cut := len(number) - len(unit); cut > 0 && strings.EqualFold(number[cut:], unit) {
		number = strings.TrimSpace(number[:cut])
	}
	for _, e := range exponents {
		if before, ok := strings.CutSuffix(number, e.prefix); ok {
			number = strings.TrimSpace(before) + e.exponent
			break
		}
	}
	v, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsInf(v, 0) || math.IsNaN(v) {
		return 0, fmt.Errorf("%q is not a number such as 440, 0.5, 48k or 2.048M", s)
	}
	return v, nil
}
