//go:build linux && !nomic

package mic

import (
	"errors"
	"io"
	"math"
	"math/cmplx"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

// isolate points the client at a socket in a new folder, so that no test can
// reach the user's own sound server or microphone.
func isolate(t *testing.T) (socket string) {
	dir := t.TempDir()
	socket = filepath.Join(dir, "native")
	for _, name := range []string{"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(name, dir)
	}
	t.Setenv("PULSE_SERVER", "unix:"+socket)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(dir, "none"))
	t.Setenv("ALSA_CONFIG_PATH", os.DevNull)
	return socket
}

// serveTone starts PulseAudio playing 1 kHz at half of full scale into a null
// sink, whose monitor is then the default source.
func serveTone(t *testing.T) {
	if _, err := exec.LookPath("pulseaudio"); err != nil {
		if os.Getenv("SPECTRUM_TEST_MIC") != "" {
			t.Fatal(err)
		}
		t.Skip("pulseaudio is not installed: run .ci/mic")
	}
	socket := isolate(t)
	server := exec.CommandContext(t.Context(), "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=60",
		"--use-pid-file=no", "--disable-shm=yes", "--realtime=no", "--high-priority=no",
		"-L", "module-null-sink sink_name=test rate=48000 channels=1 format=float32le norewinds=1",
		"-L", "module-sine sink=test frequency=1000",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	for range 400 {
		if _, err := os.Stat(socket); err == nil {
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
	t.Fatal("pulseaudio did not start")
}

func TestRecordsAToneFromASoundServer(t *testing.T) {
	serveTone(t)
	src, err := Open(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	frames, err := src.Frames(t.Context(), 4800)
	if err != nil {
		t.Fatal(err)
	}
	samples := make([]float32, 9600)
	if _, err := io.ReadFull(frames, raw.Bytes(samples)); err != nil {
		t.Fatal(err)
	}

	// A wrong rate, or any lost or repeated block, would spoil the correlation.
	var sum complex128
	for n, v := range samples {
		sum += cmplx.Rect(float64(v), -2*math.Pi*1000*float64(n)/src.Info().Rate)
	}
	if amplitude := 2 * cmplx.Abs(sum) / float64(len(samples)); math.Abs(amplitude-0.5) > 0.005 {
		t.Errorf("amplitude at 1 kHz is %g, want 0.5", amplitude)
	}

	if _, err := src.Frames(t.Context(), 0); !errors.Is(err, signal.ErrConsumed) {
		t.Errorf("second reader: %v, want ErrConsumed", err)
	}
	src.Close()
	if _, err := io.Copy(io.Discard, frames); err != nil {
		t.Errorf("after Close: %v, want the end of the stream", err)
	}
}

func TestRefusals(t *testing.T) {
	isolate(t)
	for rate, want := range map[float64]string{0: "mic: ", 100: "rate 100", 44100.5: "whole number"} {
		if _, err := Open(t.Context(), rate); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("rate %g with no server: %v, want %q", rate, err, want)
		}
	}
}

func TestCountsWhatASlowReaderLoses(t *testing.T) {
	m := &microphone{info: signal.Info{Format: signal.PCM(signal.F32, 1)}, blocks: make(chan []byte, 1)}
	for range 3 {
		m.deliver(make([]byte, 40))
	}
	if got := m.Info().Warnings; len(got) != 1 || !strings.HasPrefix(got[0], "20 samples") {
		t.Errorf("warnings %q, want one about 20 samples", got)
	}
}
