package gpu

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/gpu/driver"
)

// brokenDevice is a real device behind a compiler that goes wrong.
type brokenDevice struct {
	driver.Device
	spoil func(text string) string
}

func (b brokenDevice) Build(code driver.Code) (driver.Kernel, []byte, error) {
	code.Text = b.spoil(code.Text)
	return b.Device.Build(code)
}

func (brokenDevice) Free() {} // the device belongs to all tests

func broken(t *testing.T, shared *Device, spoil func(string) string) *Device {
	d := newDevice(shared.info, brokenDevice{shared.raw, spoil})
	d.cache = diskCache{}
	t.Cleanup(func() { d.Close() })
	return d
}

func TestQuickCheckTellsAGoodDriverFromOneThatMiscomputes(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		if err := QuickCheck(t.Context(), d); err != nil {
			t.Error(err)
		}
		inexact := broken(t, d, strings.NewReplacer("cos(angle)", "cos(angle) + 0.0001f").Replace)
		if err := QuickCheck(t.Context(), inexact); err == nil || !strings.Contains(err.Error(), "should be") {
			t.Errorf("an inexact cosine gave %v", err)
		}
	})
}

func TestSelfTestReportsEveryFailureWithItsLog(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		report := SelfTest(t.Context(), broken(t, d, func(string) string { return "#error out of order\n" }))
		if _, ok := errors.AsType[*CompileError](report.Err()); !ok {
			t.Errorf("the report's error is %v", report.Err())
		}
		text := report.String()
		if strings.Count(text, "FAILED") != len(suites) || !strings.Contains(text, "out of order") || !strings.Contains(text, d.info.Name) {
			t.Errorf("the report reads:\n%s", text)
		}
	})
}

func TestSelfTestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := SelfTest(ctx, &Device{}).Err(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
