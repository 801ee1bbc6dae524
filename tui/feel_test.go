//go:build linux

package tui

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/tui/plot"
)

// These benchmarks measure how the interface feels. bench/tui/run prints them
// beside their targets.

func reportMedian(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "ms")
}

// untilShown times the whole process, from its start until some text is drawn.
func untilShown(b *testing.B, text string, args ...string) {
	var times []time.Duration
	for b.Loop() {
		cmd := program(b, args...)
		began := time.Now()
		x := launch(b, cmd, 200, 60, false).await(text)
		times = append(times, time.Since(began))
		x.press("q").ends(0)
	}
	reportMedian(b, times)
}

func BenchmarkFirstFrame(b *testing.B) { untilShown(b, "X[16]") }

// noisyTone returns n frames of a tone at a tenth of the rate. The second value of
// each frame lags a quarter turn, as Q does I.
func noisyTone(n, width int) []float64 {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n*width)
	for i := range values {
		values[i] = 0.5*math.Cos(2*math.Pi*(float64(i/width)/10-float64(i%width)/4)) + 0.05*random.NormFloat64()
	}
	return values
}

// hourOfSound writes an hour of 48 kHz 16-bit stereo, and returns the arguments that open it.
func hourOfSound(b *testing.B) []string {
	var second []byte
	for _, v := range noisyTone(48_000, 2) {
		second = binary.LittleEndian.AppendUint16(second, uint16(int16(v*math.MaxInt16)))
	}
	path := filepath.Join(b.TempDir(), "hour.raw")
	f, err := os.Create(path)
	for i := 0; i < 3600 && err == nil; i++ {
		_, err = f.Write(second)
	}
	if err != nil || f.Sync() != nil || f.Close() != nil {
		b.Fatal("cannot write an hour of sound: ", err)
	}
	return []string{path, "--format", "s16le", "--raw-channels", "2", "--rate", "48k"}
}

func BenchmarkHourFirstSpectrum(b *testing.B) { untilShown(b, "4800", hourOfSound(b)...) }

// BenchmarkKeyWhileBusy times from a key to its frame, during an analysis that keeps every core busy.
func BenchmarkKeyWhileBusy(b *testing.B) {
	x := launch(b, program(b, "gen:sine=1000+white,amp=0.01,seconds=1e6"), 200, 60, false).await("%")
	var times []time.Duration
	for b.Loop() {
		time.Sleep(47 * time.Millisecond) // out of step with the frames
		x.forget()
		began := time.Now()
		if len(times)%2 == 0 {
			x.press("i").await("esc")
		} else {
			x.press("i").await("quit")
		}
		times = append(times, time.Since(began))
	}
	reportMedian(b, times)
	x.press("\x03").ends(0)
}

// BenchmarkFrame draws each view at 200×60 and makes the bytes for the terminal,
// as if every cell had changed.
func BenchmarkFrame(b *testing.B) {
	const sound = "gen:chirp=100,to=20k+sine=1000+pink,amp=0.01,seconds=10"
	for _, c := range []struct{ name, source, keys, ready string }{
		{"demo", demo, "", "cuda"},
		{"spectrum", sound, "x", "Close-up"},
		{"lines", sound, "l", "Close-up"},
		{"spectrogram", sound, "2", "dBFS"},
		{"measure", sound, "3", "SINAD"},
		{"compare", sound, "4", "wins"},
		{"learn", demo, "5", "Learn"},
		{"waterfall", "stream", "2", "Waterfall"},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := newBench(b, 200, 60, Config{Sources: []string{c.source}, Open: opener(streams(b, "gen:complex=100k+white,amp=0.1,n=1e9,rate=500k"))})
			m.until(func() bool { return m.shown != nil }).tap(c.keys).await(c.ready)
			m.until(func() bool { return m.pending.Load() == 0 || len(m.waterfall.rows) > 80 })
			var times []time.Duration
			var output []byte
			for b.Loop() {
				began := time.Now()
				output = m.draw().AppendChanges(output[:0], plot.Canvas{})
				times = append(times, time.Since(began))
			}
			reportMedian(b, times)
		})
	}
}

// cpuTime returns the time that all the threads of the program have run.
func (x *terminal) cpuTime() (total time.Duration) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", x.cmd.Process.Pid))
	for _, path := range paths {
		var ran time.Duration
		if stat, err := os.ReadFile(path); err == nil {
			_, _ = fmt.Sscan(string(stat), &ran) // A thread that has ended counts as 0.
		}
		total += ran
	}
	if total == 0 {
		x.t.Skip("this kernel keeps no scheduler statistics")
	}
	return total
}

func (x *terminal) megabytes() float64 {
	var size, resident int
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", x.cmd.Process.Pid))
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		x.t.Fatal(err)
	}
	return float64(resident*os.Getpagesize()) / 1e6
}

func BenchmarkIdle(b *testing.B) {
	x := launch(b, program(b, "sample:chord.wav"), 200, 60, false).await("Close-up")
	time.Sleep(2 * time.Second)
	began, before := time.Now(), x.cpuTime()
	for b.Loop() {
		time.Sleep(3 * time.Second)
	}
	b.ReportMetric(100*(x.cpuTime()-before).Seconds()/time.Since(began).Seconds(), "%core")
	x.press("q").ends(0)
}

// radio writes cu8 at 10 MS/s in the blocks of rtl_sdr, and reports how far behind the clock it is.
func radio(ctx context.Context, w io.Writer, behind func(time.Duration)) {
	const rate, block = 10e6, 1 << 17
	var data []byte
	for _, v := range noisyTone(40*block, 2) {
		data = append(data, byte(128+127*v))
	}
	for due, i := time.Now(), 0; pause(ctx, time.Until(due)) == nil; i = (i + 1) % 40 {
		behind(time.Since(due))
		if _, err := w.Write(data[2*i*block:][:2*block]); err != nil {
			return
		}
		due = due.Add(block * time.Second / rate)
	}
}

// BenchmarkLive watches the waterfall of a 10 MS/s stream for ten seconds, once
// the tape is full.
func BenchmarkLive(b *testing.B) {
	r, w, err := os.Pipe()
	if err != nil {
		b.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	cmd := program(b, "-", "--format", "cu8", "--rate", "10M")
	cmd.Stdin = r
	x := launch(b, cmd, 200, 60, false, "GOMAXPROCS=2")
	var behind atomic.Int64
	go radio(b.Context(), w, func(d time.Duration) { behind.Store(int64(d)) })
	x.await("live").press("2")
	time.Sleep(10 * time.Second)

	x.forget()
	began, cpu, memory, frames := time.Now(), x.cpuTime(), x.megabytes(), 0
	for b.Loop() {
		for range 10 {
			time.Sleep(time.Second)
			_, bursts := x.forget()
			frames += bursts
		}
	}
	seconds := time.Since(began).Seconds()
	b.ReportMetric(float64(frames)/seconds, "frames/s")
	b.ReportMetric(100*(x.cpuTime()-cpu).Seconds()/seconds, "%core")
	b.ReportMetric(memory, "MB-before")
	b.ReportMetric(x.megabytes(), "MB-after")
	b.ReportMetric(time.Duration(behind.Load()).Seconds()*1e3, "ms-behind")

	output, _ := x.press("\x0c").await(" dropped").forget() // Ctrl-L draws everything again.
	header, _, _ := strings.Cut(ansi.Strip(string(output)), " dropped")
	words := strings.Fields(header)
	dropped, err := text.ParseSI(strings.TrimPrefix(words[len(words)-1], "Learn"), "")
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(dropped, "dropped")
	x.press("q").ends(0)
}
