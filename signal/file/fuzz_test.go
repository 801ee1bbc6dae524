package file_test

import (
	"bytes"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/spectrum/spectrum/signal/file"
)

// fuzzFormat checks that whatever opens, as a file or a pipe, keeps the promises of a source.
func fuzzFormat(f *testing.F, format string, seeds ...[]byte) {
	f.Setenv("PATH", "") // leave ffmpeg out of it
	for i, seed := range seeds {
		f.Add(seed, i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, data []byte, piped bool) {
		options := file.Options{Format: format}
		src, err := open(t, "x", data, options)
		if piped && err == nil {
			_ = src.Close()
			src, err = file.OpenStream(t.Context(), "x", bytes.NewReader(data), options)
		}
		if err != nil {
			return
		}
		defer src.Close()
		frames, err := src.Frames(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		defer frames.Close()
		size, err := io.Copy(io.Discard, frames)
		info := src.Info()
		if err == nil && size != info.Frames*int64(info.Format.FrameSize()) {
			t.Errorf("%d bytes for %d frames of %+v", size, info.Frames, info.Format)
		}
		if !(info.Rate >= 0) || math.IsInf(info.Rate, 0) || len(info.Channels) != info.Format.Channels {
			t.Errorf("info %+v", info)
		}
		if info.Times != nil && (int64(len(info.Times)) != info.Frames || info.Times[0] != 0 || !slices.IsSorted(info.Times)) {
			t.Errorf("times %v for %d frames", info.Times, info.Frames)
		}
	})
}

func audioSeeds(signatures ...string) [][]byte {
	var seeds [][]byte
	for _, data := range audioFiles() {
		if slices.Contains(signatures, string(data[:4])) {
			seeds = append(seeds, data)
		}
	}
	return seeds
}

func FuzzWAV(f *testing.F)   { fuzzFormat(f, "wav", audioSeeds("RIFF", "RIFX", "RF64")...) }
func FuzzAIFF(f *testing.F)  { fuzzFormat(f, "aiff", audioSeeds("FORM")...) }
func FuzzSigMF(f *testing.F) { fuzzFormat(f, "sigmf", sigmfArchive()) }
func FuzzFLAC(f *testing.F)  { fuzzFormat(f, "flac", flacFile(f, "12-bit"), flacFile(f, "24-bit")) }

func FuzzNPY(f *testing.F) {
	fuzzFormat(f, "npy", npy("'<f8'", "False", "(6,)", pack(le, levels)), npy("'>u2'", "True", "(3, 2)", integers(be, 2, 1)))
}

func FuzzTable(f *testing.F) {
	seeds := [][]byte{[]byte(fill("date,time,a\n<1/2/2006,3:04:05 PM>,{a}", time.Hour)), []byte(fill("date,a\n<2006-01-02T15:04:05Z07:00>,{a}", time.Second))}
	for _, table := range tables {
		seeds = append(seeds, []byte(fill(table.template, 0)))
	}
	for i, seed := range seeds {
		seeds[i] = seed[:min(len(seed), 400)]
	}
	fuzzFormat(f, "csv", seeds...)
}

func FuzzName(f *testing.F) {
	f.Add("g001_433.92M_2048k.cu8")
	f.Add("gqrx_20240101_101010_145000000_96000_fc.raw")
	f.Setenv("PATH", "")
	f.Fuzz(func(t *testing.T, name string) {
		got, err := readAll(file.OpenStream(t.Context(), name, bytes.NewReader(make([]byte, 48)), file.Options{}))
		if err == nil && (!(got.Rate >= 0) || !(got.Centre >= 0) || math.IsInf(got.Rate+got.Centre, 0)) {
			t.Errorf("info %+v", got.Info)
		}
	})
}
