package file_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
)

func TestOpenPipeDeliversAtOnceAndCancels(t *testing.T) {
	for name, data := range map[string][]byte{
		"x.cs16": integers(le, 2, 0), "x.wav": audioFiles()["streamed"], "x.csv": []byte(fill("t,a\n{t},{a}", 0)),
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			defer w.Close()
			go w.Write(data) //nolint:errcheck // the reads below show that it worked
			src, err := file.OpenStream(t.Context(), name, r, file.Options{Live: true})
			if err != nil {
				t.Fatal(err)
			}
			defer src.Close()
			ctx, cancel := context.WithCancel(t.Context())
			frames, err := src.Frames(ctx, 0)
			if err != nil {
				t.Fatal(err)
			}
			defer frames.Close()
			if _, err := io.ReadFull(frames, make([]byte, 3*src.Info().Format.FrameSize())); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			go func() {
				synctest.Wait()
				cancel()
			}()
			if _, err := io.ReadAll(frames); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: a waiting read ended with %v", name, err)
			}
			if _, err := src.Frames(t.Context(), 0); !errors.Is(err, signal.ErrConsumed) {
				t.Errorf("%s: a second reader got %v", name, err)
			}
		})
	}
}

func TestNamedPipe(t *testing.T) {
	need(t, "mkfifo")
	path := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("mkfifo", path).Run(); err != nil {
		t.Skip(err)
	}
	go os.WriteFile(path, audioFiles()["AIFF"], 0) //nolint:errcheck // the read below shows that it worked
	got, err := readAll(file.Open(t.Context(), path, file.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	got.check(t, 8000, levels, 0)
}

func TestFileThatShrinks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.s16")
	if err := os.WriteFile(path, integers(le, 2, 0), 0o600); err != nil {
		t.Fatal(err)
	}
	src, err := file.Open(t.Context(), path, file.Options{})
	got, err := readAll(src, errors.Join(err, os.Truncate(path, 5)))
	if err != nil {
		t.Fatal(err)
	}
	got.check(t, 0, levels[:2], 0)
	got.checkWarning(t, "2 of the 6")
}

func TestOpenErrorsNameTheFile(t *testing.T) {
	folder := t.TempDir()
	if _, err := file.Open(t.Context(), folder, file.Options{}); err == nil || !strings.HasPrefix(err.Error(), folder+": this is a folder") {
		t.Errorf("error %v", err)
	}
	if _, err := file.Open(t.Context(), filepath.Join(folder, "absent"), file.Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("error %v", err)
	}
	refused(t, "x.wav", nil, file.Options{}, "x.wav: it is empty")
	refused(t, "x.xlsx", []byte("PK\x03\x04\x00\x00\x00\x00\x00\x00\x00\x00"), file.Options{}, "as CSV")
}
