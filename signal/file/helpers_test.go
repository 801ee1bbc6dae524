package file_test

import (
	"bytes"
	"context"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
)

// A recording is all that a source gave.
type recording struct {
	signal.Info
	values []float64
}

func readFrom(ctx context.Context, src signal.Source, first int64) (recording, error) {
	r, err := src.Frames(ctx, first)
	if err != nil {
		return recording{}, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	info := src.Info()
	values := make([]float64, len(data)/info.Format.Encoding.Size())
	info.Format.Decode(values, data)
	return recording{info, values}, err
}

func readAll(src *file.Source, err error) (recording, error) {
	if err != nil {
		return recording{}, err
	}
	defer src.Close()
	return readFrom(context.Background(), src, 0)
}

func open(t testing.TB, name string, data []byte, options file.Options) (*file.Source, error) {
	return file.OpenFS(t.Context(), fstest.MapFS{name: {Data: data}}, name, options)
}

// load reads data as a file and as a pipe that yields it in pieces, and checks
// that the two agree.
func load(t *testing.T, name string, data []byte, options file.Options) recording {
	t.Helper()
	got, err := readAll(open(t, name, data, options))
	if err != nil {
		t.Fatal(err)
	}
	pipe := io.MultiReader(iotest.OneByteReader(bytes.NewReader(data[:min(len(data), 99)])), bytes.NewReader(data[min(len(data), 99):]))
	piped, err := readAll(file.OpenStream(t.Context(), name, pipe, options))
	if err != nil {
		t.Fatalf("from a pipe: %v", err)
	}
	if !same(got.values, piped.values, 0) || got.Rate != piped.Rate || got.Frames != piped.Frames {
		t.Errorf("a pipe gave %d frames at %g Hz, and the file %d at %g Hz, or other values", piped.Frames, piped.Rate, got.Frames, got.Rate)
	}
	if want := len(got.values) / got.Format.Width(); got.Frames != int64(want) {
		t.Errorf("Info gives %d frames, and %d were read", got.Frames, want)
	}
	return got
}

func refused(t *testing.T, name string, data []byte, options file.Options, reason string) {
	t.Helper()
	if _, err := readAll(open(t, name, data, options)); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("error %v, want one with %q", err, reason)
	}
}

func same(a, b []float64, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool {
		return x == y || math.Abs(x-y) <= tolerance || math.IsNaN(x) && math.IsNaN(y)
	})
}

func (r recording) check(t *testing.T, rate float64, want []float64, tolerance float64) {
	t.Helper()
	if !(math.Abs(r.Rate-rate) <= 1e-9*rate) {
		t.Errorf("rate %v, want %v", r.Rate, rate)
	}
	if !same(r.values, want, tolerance) {
		t.Errorf("%d values from %v, want %d from %v", len(r.values), r.values[:min(len(r.values), 8)], len(want), want[:min(len(want), 8)])
	}
}

// checkWarning wants a warning that contains text, or none if text is empty.
func (r recording) checkWarning(t *testing.T, text string) {
	t.Helper()
	if all := strings.Join(r.Warnings, "\n"); !strings.Contains(all, text) || text == "" && all != "" {
		t.Errorf("warnings %q, want %q", r.Warnings, text)
	}
}

func (r recording) channelNames() string {
	var names []string
	for _, c := range r.Channels {
		names = append(names, strings.TrimSuffix(c.Name+"/"+c.Unit, "/"))
	}
	return strings.Join(names, ",")
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}
