package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// useNumbers takes column j as time, in the unit given or else in the one it shows.
func (l *layout) useNumbers(j int, unit float64) {
	c := &l.columns[j]
	stated := unit == 0 // by the file, if at all
	if stated {
		unit = cmp.Or(c.statedUnit(), timeUnit(l.axisUnit))
	}
	if unit == 0 && l.statedRate > 0 && counts(c.head) {
		l.useIndex(j)
		return
	}
	l.axis.parts, l.axis.isTime = []part{{j, 1}}, true
	if unit > 0 {
		l.axis.unit = unit
		if _, bracketed, _ := strings.Cut(c.name, "("); stated && strings.ContainsAny(bracketed, "^*×") {
			l.warn("time is %s, taken as plain %s; to allow for its factor, pass --time-column %d:ms or the like", l.describe(j), unitName(unit), j+1)
			return
		}
		l.infer("time is %s, in %s", l.describe(j), unitName(unit))
		return
	}
	var reason string
	if l.axis.unit, reason = l.unitFromValues(c); reason != "" {
		l.infer("time is %s, in %s: %s", l.describe(j), unitName(l.axis.unit), reason)
		if l.axis.unit < 1 && l.axis.unit > 1e-9 && l.statedRate == 0 && couldBeUptime(c.head) {
			l.warn("time is taken as %s from 1970; if it is nanoseconds since the device started, pass --time-column %d:ns", unitName(l.axis.unit), j+1)
		}
		return
	}
	if len(c.head) > 1 && c.head[0] > 4e9 && couldBeUptime(c.head) {
		l.axis.unit = 1e-9
		l.warn("time is %s, taken as nanoseconds because of its size; for another unit, pass --time-column %d:us or the like", l.describe(j), j+1)
		return
	}
	note := l.infer
	if len(c.head) > 1 && !slices.ContainsFunc(c.head, func(x float64) bool { return x != math.Trunc(x) }) {
		note = l.warn // whole numbers are as often milliseconds
	}
	if strings.HasSuffix(c.name, ")") {
		note = l.warn // the brackets hold a unit that is not known
	}
	note("time is %s, taken as seconds because it has no known unit; for another, pass --time-column %d:ms or the like", l.describe(j), j+1)
}

// couldBeUptime reports whether stamps step as a phone's sensors do in nanoseconds,
// and not by whole minutes of milliseconds or microseconds.
func couldBeUptime(stamps []float64) bool {
	step := medianStep(stamps)
	return step >= 5e5 && step <= 5e8 && math.Mod(step, 60e3) != 0
}

// unitFromValues returns the unit that the size of a column's numbers gives away, and how.
func (l *layout) unitFromValues(c *column) (float64, string) {
	if len(c.head) < 2 {
		return 1, ""
	}
	first, step := c.head[0], (c.head[len(c.head)-1]-c.head[0])/float64(len(c.head)-1)
	for _, unit := range []float64{1, 1e-3, 1e-6, 1e-9} {
		if math.Abs(step*unit*l.statedRate-1) < 0.1 {
			return unit, "that agrees with the stated rate"
		}
	}
	if dated := hasWord(c.name, "date datetime datum fecha day timestamp"); (dated || first > 1e11) && !slices.ContainsFunc(c.head, func(x float64) bool { _, ok := packedDate(x); return !ok }) {
		l.axis.packed = true
		return 1, "its numbers are dates written as YYYYMMDD, with any time after it"
	} else if (dated && squeezed(c.name) != "timestamp" || step < 1 && dated) && first > 20000 && first < 60000 {
		return day, "its numbers are a spreadsheet's dates"
	}
	for _, unit := range []float64{1, 1e-3, 1e-6, 1e-9} {
		if seconds := first * unit; seconds > 9e8 && seconds < 4e9 && (unit < 1 || step >= 60 || step <= 10) {
			return unit, "its numbers count from 1970"
		}
	}
	return 1, ""
}

func unitName(seconds float64) string {
	for name := range strings.FieldsSeq("picoseconds nanoseconds microseconds milliseconds minutes hours days weeks months years") {
		if timeUnit(name) == seconds {
			return name
		}
	}
	return "seconds"
}
