package gpu

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spectrum/spectrum/internal/text"
)

// A Report is the outcome of a [SelfTest].
type Report struct {
	Device DeviceInfo
	Checks []Check
}

// A Check is the outcome for one family of kernels.
type Check struct {
	Name    string
	Kernels []string      // those that it launched
	Time    time.Duration // compiling included
	Err     error
}

// SelfTest runs every kernel that spectrum has on d, and compares each result with
// the CPU's. It goes on after a failure, and stops when ctx is done.
func SelfTest(ctx context.Context, d *Device) Report {
	report := Report{Device: d.info}
	for _, s := range suites {
		report.Checks = append(report.Checks, s.run(ctx, d))
	}
	return report
}

// QuickCheck is the part of [SelfTest] that a device should pass before it is
// trusted unasked. It compiles a few small kernels, and returns the first failure.
func QuickCheck(ctx context.Context, d *Device) error {
	for _, s := range suites {
		if !s.firstUse {
			continue
		}
		if err := (Report{d.info, []Check{s.run(ctx, d)}}).Err(); err != nil {
			return err
		}
	}
	return nil
}

func (s suite) run(ctx context.Context, d *Device) Check {
	check := Check{Name: s.name, Err: ctx.Err()}
	if check.Err != nil {
		return check
	}
	start, before := time.Now(), d.launchCounts()
	check.Err = s.check(ctx, d)
	check.Time = time.Since(start)
	for entry, count := range d.launchCounts() {
		if count > before[entry] {
			check.Kernels = append(check.Kernels, entry)
		}
	}
	slices.Sort(check.Kernels)
	return check
}

// Err returns the first failure, or nil if the device passed.
func (r Report) Err() error {
	for _, check := range r.Checks {
		if check.Err != nil {
			return fmt.Errorf("%s on %s failed its %s check: %w", r.Device.Driver, r.Device.Name, check.Name, check.Err)
		}
	}
	return nil
}

// String returns the report as plain text, fit to paste into a bug report.
func (r Report) String() string {
	var out strings.Builder
	info := r.Device
	fmt.Fprintf(&out, "%s device %d: %s\n", info.Driver, info.Index, text.Escape(info.Name))
	fmt.Fprintf(&out, "  system  %s; %s/%s, %s\n", text.Escape(info.Version), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Fprintf(&out, "  limits  %d threads and %d bytes a group, %d MiB a buffer, %d MiB in all, unified memory %t\n",
		info.MaxThreads, info.SharedBytes, info.MaxBuffer>>20, info.Memory>>20, info.Unified)
	for _, check := range r.Checks {
		verdict := "ok"
		if check.Err != nil {
			verdict = "FAILED"
		}
		row := fmt.Sprintf("  %-7s %-10s %6.2f s  %s", verdict, check.Name, check.Time.Seconds(), strings.Join(check.Kernels, " "))
		out.WriteString(strings.TrimRight(row, " ") + "\n")
		if check.Err != nil {
			for line := range strings.SplitSeq(check.Err.Error(), "\n") {
				fmt.Fprintf(&out, "          %s\n", text.Escape(line))
			}
		}
	}
	return out.String()
}
