package file_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
)

func written(t testing.TB, format string, src signal.Source) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := file.Write(t.Context(), &out, format, src); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWrittenFilesReadBack(t *testing.T) {
	for _, format := range file.WriteFormats() {
		t.Run(format, func(t *testing.T) {
			info := signal.Info{Format: signal.PCM(signal.F64, 1), Rate: 44100}
			info.Format.Complex = format[0] == 'c' && format != "csv"
			data := written(t, format, signal.FromFrames(info, raw.Bytes(levels)))
			rate, tolerance := 0.0, 0.0
			if strings.HasPrefix(format, "wav") || strings.HasSuffix(format, "sv") {
				rate = 44100
			} else if format == "cu8" {
				tolerance = 1.0 / 254
			}
			load(t, "x."+format, data, file.Options{}).check(t, rate, levels, tolerance)
		})
	}
}

func TestWriteNeverClips(t *testing.T) {
	load(t, "x.wav", written(t, "wav16", signal.FromSamples([]float64{1, -1}, 8000)), file.Options{}).check(t, 8000, []float64{32767.0 / 32768, -1}, 0)
	loud := signal.FromSamples([]float64{0, 1.001}, 8000)
	load(t, "x.wav", written(t, "wav", loud), file.Options{}).check(t, 8000, []float64{0, 1.001}, 1e-7)
	for _, c := range []struct {
		format, reason string
		src            signal.Source
	}{
		{"wav24", "sample 1 is 1.001", loud},
		{"cs16", "does not suit", loud},
		{"mp3", "unknown format", loud},
		{"wav", "--rate", signal.FromSamples(levels, 0)},
		{"wav", "whole numbers", signal.FromSamples(levels, 0.5)},
	} {
		if err := file.Write(t.Context(), io.Discard, c.format, c.src); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: error %v, want %q", c.format, err, c.reason)
		}
	}
}

func TestWrittenTableKeepsTimesAndDefusesNames(t *testing.T) {
	info := signal.Info{Format: signal.PCM(signal.F64, 1), Rate: 1, Times: []float64{0, 0.25, 2}, Channels: []signal.Channel{{Name: "=1,2", Unit: "V"}}}
	got, want := string(written(t, "csv", signal.FromFrames(info, raw.Bytes(levels[:3])))), "time (s),\"'=1,2 (V)\"\n0,0\n0.25,0.5\n2,-0.5\n"
	if got != want {
		t.Errorf("wrote %q, want %q", got, want)
	}
}
