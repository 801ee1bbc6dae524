package file_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/signal/file"
)

// flacFile returns a file in testdata, which holds 600 frames of flacSamples.
func flacFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".flac"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// flacSamples returns two channels of loud, curved ramps of the given depth.
func flacSamples(bits int) []float64 {
	var values []float64
	for i := range int64(600) {
		left := (i*i*1021+i*50021)%(1<<24) - 1<<23
		for _, x := range []int64{left, -left/2 + i%3*4096} {
			values = append(values, math.Ldexp(float64(x>>(24-bits)), 1-bits))
		}
	}
	return values
}

func TestFLAC(t *testing.T) {
	load(t, "x", flacFile(t, "12-bit"), file.Options{}).check(t, 8000, flacSamples(12), 0)
	data, want := flacFile(t, "24-bit"), flacSamples(24)
	load(t, "x", data, file.Options{}).check(t, 8000, want, 0)

	tagged := slices.Concat([]byte("ID3\x04\x00\x00\x00\x00\x01\x00"), make([]byte, 128), data, []byte("TAG"), make([]byte, 125))
	load(t, "x.mp3", tagged, file.Options{}).check(t, 8000, want, 0)

	unsized := slices.Clone(data)
	clear(unsized[22:26])
	load(t, "x", unsized, file.Options{}).check(t, 8000, want, 0)

	for _, whole := range [][]byte{data, unsized} {
		cut := load(t, "x", whole[:len(whole)-9], file.Options{})
		cut.check(t, 8000, want[:2*512], 0)
		cut.checkWarning(t, "cut off")
	}
	data[len(data)/2] ^= 4
	refused(t, "x", data, file.Options{}, "after sample 256")

	changing := slices.Concat(unsized, flacFile(t, "12-bit")[42:])
	refused(t, "x", changing, file.Options{}, "changes its format")
}

// The reference encoder's settings between them use every kind of subframe.
func TestFLACAgainstTheReferenceEncoder(t *testing.T) {
	need(t, "flac")
	if testing.Short() {
		t.Skip("encodes several megabytes")
	}
	for _, c := range []struct {
		bits, channels int
		flags          []string
	}{
		{16, 2, []string{"-0"}},
		{16, 2, []string{"-5", "-b", "1000"}},
		{8, 1, []string{"-8", "-b", "16"}},
		{24, 6, []string{"-8", "--channel-map=none"}},
		{32, 2, []string{"--lax", "-l", "32"}},
	} {
		random := rand.New(rand.NewPCG(3, 4))
		var samples []byte
		var want []float64
		for i := range 90_000 * c.channels {
			x := 0.7*math.Sin(float64(i/c.channels)/9) + 0.01*random.Float64()
			x = []float64{x, 0.25, 2*random.Float64() - 1, math.Round(x*16) / 16, x * float64(i%c.channels) / 8}[i/c.channels/9000%5]
			code := int64(math.Ldexp(x, c.bits-1))
			samples, want = append(samples, pack(le, code)[:c.bits/8]...), append(want, math.Ldexp(float64(code), 1-c.bits))
		}
		flags := append(slices.Clone(c.flags), "-sc", "--force-raw-format", "--endian=little", "--sign=signed", "--sample-rate=12345",
			"--bps="+strconv.Itoa(c.bits), "--channels="+strconv.Itoa(c.channels), "-")
		t.Run(strings.Join(c.flags, " "), func(t *testing.T) {
			cmd := exec.Command("flac", flags...)
			cmd.Stdin = bytes.NewReader(samples)
			data, err := cmd.Output()
			if err != nil {
				t.Skipf("this flac cannot encode it: %v", err)
			}
			load(t, "x", data, file.Options{}).check(t, 12345, want, 0)
			src, _ := open(t, "x", data, file.Options{})
			defer src.Close()
			tail, err := readFrom(t.Context(), src, 80_001)
			if err != nil {
				t.Fatal(err)
			}
			tail.check(t, 12345, want[80_001*c.channels:], 0)
		})
	}
}
