// Make writes the built-in samples into the current folder.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/export"
	"github.com/spectrum/spectrum/signal/file"
	"github.com/spectrum/spectrum/signal/gen"
)

func main() {
	const (
		chirp = "chirp=100,to=7.5k,amp=0.25+fm=2.2k,mod=1.5,dev=900,amp=0.12" +
			"+sine=6k,amp=0.1,start=0.3,stop=0.45+sine=6k,amp=0.1,start=0.7,stop=0.85+sine=6k,amp=0.1,start=1.1,stop=1.25" +
			"+pink,amp=0.002,rate=16k,seconds=3"
		hum   = "sine=49.97,amp=0.005+sine=99.94,amp=0.0012+sine=149.91,amp=0.0025+sine=249.85,amp=0.001+pink,amp=0.0005,rate=8k,seconds=8"
		radio = "white,amp=0.15+complex=-62k,amp=0.1,start=0.06,stop=0.068+complex=40k,amp=0.1,start=0.17,stop=0.182,rate=250k,seconds=0.25"
	)
	chord := note(220, 0, 0) + note(277.18, 0, 0) + note(329.63, 0, 0) + "pink,amp=0.001,rate=16k,seconds=2"
	var tune strings.Builder
	for i, hz := range []float64{523.25, 659.26, 783.99, 880, 783.99, 698.46, 587.33, 523.25} {
		tune.WriteString(note(hz, float64(i), float64(i+1)))
	}
	err := errors.Join(
		save("chord.wav", encode(chord, "wav16")), save("hum.wav", encode(tune.String()+hum, "wav16")),
		save("chirp.wav", encode(chirp, "wav16")), save("radio_433.92M_250k.cu8", encode(radio, "cu8")),
		save("adc.csv", adc), save("phone.csv", phone))
	if err != nil {
		log.Fatal(err)
	}
}

func save(name string, write func(io.Writer) error) error {
	return export.WriteFile(context.Background(), name, write)
}

// note returns the terms of a tone with three harmonics, each followed by a plus sign.
func note(hz, start, stop float64) string {
	var terms strings.Builder
	for i, amp := range []float64{0.16, 0.05, 0.02, 0.005} {
		fmt.Fprintf(&terms, "sine=%g,amp=%g,start=%g,stop=%g+", hz*float64(i+1), amp, start, stop)
	}
	return terms.String()
}

func source(description string) (signal.Source, error) {
	spec, err := gen.Parse(description, 0)
	if err != nil {
		return nil, err
	}
	return spec.Source(description)
}

func encode(description, format string) func(io.Writer) error {
	return func(w io.Writer) error {
		src, err := source(description)
		if err != nil {
			return err
		}
		return file.Write(context.Background(), w, format, src)
	}
}

func values(description string) ([]float64, error) {
	src, err := source(description)
	if err != nil {
		return nil, err
	}
	record, err := signal.Load(context.Background(), src, signal.MaxSize)
	if err != nil {
		return nil, err
	}
	re, _ := record.Channels[0].Parts()
	return re, nil
}

// adc writes the codes of a 12-bit converter whose harmonics 2, 3 and 5 are at -70, -66 and -76 dBc.
func adc(w io.Writer) error {
	codes, err := values("dc,amp=2048+sine=131.7k,amp=2000+sine=263.4k,amp=0.632+sine=395.1k,amp=1.002+sine=658.5k,amp=0.317" +
		"+white,amp=0.4,rate=1M,n=4096")
	fmt.Fprintln(w, "time (us),code") // export.WriteFile reports write errors.
	for i, code := range codes {
		fmt.Fprintf(w, "%d,%.0f\n", i, code)
	}
	return err
}

// phone writes an accelerometer's log: near 100 Hz, with jitter, dropped rows and a gap.
func phone(w io.Writer) error {
	const rate, epoch = 20000, 1_700_000_000_000_000_000
	fine, err := values("dc,amp=9.81+sine=23.4,amp=0.3+sine=1.9,amp=0.12+white,amp=0.03,rate=20k,seconds=16")
	random := rand.New(rand.NewPCG(1, 1))
	fmt.Fprintln(w, "time (ns),acceleration (m/s²)")
	for tick := 100; tick < len(fine)-100; tick += rate / 100 {
		at := tick + int(math.Round(60*random.Float64()-30))
		if inGap := at > 7*rate && at < 8.5*rate; !inGap && random.Float64() > 0.03 {
			fmt.Fprintf(w, "%d,%.4f\n", epoch+int64(at)*(1e9/rate), fine[at])
		}
	}
	return err
}
