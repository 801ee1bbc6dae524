package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spectrum/spectrum/gpu"
	"github.com/spectrum/spectrum/internal/raw"
	"github.com/spectrum/spectrum/signal"
)

// hostToHost prints the time of one warm FFT from a Go slice to a Go slice.
func hostToHost(backend *gpu.Backend) error {
	fmt.Print("\n| One FFT, Go slice to Go slice | µs |\n|---|--:|\n")
	for _, n := range []int{128, 4096, 1 << 14, 1 << 16, 1 << 20, 1 << 24} {
		src, dst := raw.As[complex64](noise(2*n)), make([]complex64, n)
		took, err := median(3, min(1001, 1<<26/n+1), wallClock(func() error {
			_, err := backend.Transform(context.Background(), signal.FFT, dst, src)
			return err
		}))
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %.1f |\n", n, 1e6*took.Seconds())
	}
	return nil
}

// The recording of the whole-process job: a tone in noise.
const (
	recordingGiB = 4
	segmentSize  = 4096
	toneBin      = 300
)

// wholeProcess prints the rows for `spectrum analyze` and a CuPy program on a cached
// IQ file. Both have their kernels cached by a first run, and must find the tone.
func wholeProcess(binary string) error {
	dir, err := os.MkdirTemp("", "spectrum-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path, size := filepath.Join(dir, "recording.cu8"), strconv.Itoa(segmentSize)
	if err := writeRecording(path); err != nil {
		return err
	}
	ours, err := median(1, 3, wallClock(func() error {
		out, err := output(binary, "analyze", path, "--backend", "cuda", "--rate", size, "--size", size, "--json")
		if err != nil {
			return err
		}
		return checkPeak(out)
	}))
	if err != nil {
		return err
	}
	// A plain program reads with one thread. spectrum reads with up to 16, so the peer may too.
	for _, readers := range []int{1, min(runtime.GOMAXPROCS(0), 16)} {
		theirs, err := median(1, 3, wallClock(func() error {
			out, err := output("python3", "-c", peer, "iq", path, size, strconv.Itoa(readers))
			if err == nil && string(out) != strconv.Itoa(toneBin) {
				err = fmt.Errorf("the peer found the tone in bin %s", out)
			}
			return err
		}))
		if err != nil {
			return err
		}
		printRow(fmt.Sprintf("`analyze` of %d GiB of cu8, whole process, against CuPy with a %d-thread read", recordingGiB, readers), ours, theirs)
	}
	return nil
}

// checkPeak checks a report made at a rate of one hertz to the bin.
func checkPeak(report []byte) error {
	var result struct {
		Channels []struct{ Peaks []struct{ Hz float64 } }
	}
	if err := json.Unmarshal(report, &result); err != nil {
		return err
	}
	if c := result.Channels; len(c) == 0 || len(c[0].Peaks) == 0 || math.Round(c[0].Peaks[0].Hz) != toneBin {
		return fmt.Errorf("spectrum missed the tone in bin %d: %s", toneBin, report)
	}
	return nil
}

func writeRecording(path string) error {
	piece := make([]byte, 4<<20)
	for i := 0; i < len(piece); i += 2 {
		sin, cos := math.Sincos(math.Pi * toneBin * float64(i) / segmentSize)
		piece[i], piece[i+1] = byte(108+50*cos+40*rand.Float64()), byte(108+50*sin+40*rand.Float64())
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for range recordingGiB << 30 / len(piece) {
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
	return file.Sync() // so that no write-back runs beside the timings
}
