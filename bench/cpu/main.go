//go:build cgo && linux

// Command cpu times package cpu beside FFTW and MKL, and prints Markdown tables.
// The script named run finds the libraries and runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/internal/raw"
)

var (
	tables  = flag.String("tables", "complex64,real,complex128,threads", "which tables to print")
	lengths = flag.String("lengths", "", "lengths to time in place of the usual ones, separated by commas")
	mkl     = flag.String("mkl", "", "the `path` of libmkl_rt.so; without it MKL is left out")
	wisdom  = flag.String("wisdom", os.TempDir(), "the `folder` that keeps FFTW's measured plans")
	rounds  = flag.Int("rounds", 25, "how often each contender is timed; the best time counts")
	avx2    = flag.Bool("avx2", false, "keep to AVX2; set MKL_ENABLE_INSTRUCTIONS=AVX2 too")
)

// A form is a kind of transform.
type form struct{ real, double bool }

func usualLengths() []int {
	var all []int
	for n := 1 << 7; n <= 1<<22; n *= 2 {
		all = append(all, n)
	}
	return append(all, 1000, 44100, 48000, 1009, 10007)
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	all := usualLengths()
	if *lengths != "" {
		all = nil
		for field := range strings.SplitSeq(*lengths, ",") {
			n, err := strconv.Atoi(field)
			check(err)
			all = append(all, n)
		}
	}
	for name := range strings.SplitSeq(*tables, ",") {
		fmt.Printf("\n### %s (%s)\n\n", name, cpu.New(options(1)...).Device().Name)
		switch name {
		case "complex64":
			ratioTable[float32, complex64](all, form{})
		case "real":
			ratioTable[float32, complex64](all, form{real: true})
		case "complex128":
			ratioTable[float64, complex128](all, form{double: true})
		case "threads":
			threadTable(all)
		default:
			log.Fatalf("no table is named %q", name)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func options(threads int) []cpu.Option {
	if *avx2 {
		return []cpu.Option{cpu.Threads(threads), cpu.WithoutAVX512()}
	}
	return []cpu.Option{cpu.Threads(threads)}
}

func ours[F cpu.Float, C cpu.Complex](f form, threads int, dst, src []C) contender {
	n := len(src)
	if f.real {
		plan, err := cpu.NewRealPlan[F, C](n, options(threads)...)
		check(err)
		bins, samples := dst[:plan.Bins()], raw.As[F](src)[:n]
		return contender{run: func(times int) {
			for range times {
				plan.Forward(bins, samples)
			}
		}}
	}
	plan, err := cpu.NewPlan[C](n, options(threads)...)
	check(err)
	return contender{run: func(times int) {
		for range times {
			plan.Forward(dst, src)
		}
	}}
}

// race returns each contender's best time in microseconds. They take turns, so that
// a change in the machine's load or clock reaches all of them.
func race(n int, contenders []contender) []float64 {
	best, times := slices.Repeat([]float64{math.Inf(1)}, len(contenders)), 1+200_000/n
	for range *rounds {
		for i, c := range contenders {
			c.run(1) // to bring its tables back into the cache
			start := time.Now()
			c.run(times)
			best[i] = min(best[i], time.Since(start).Seconds()*1e6/float64(times))
		}
	}
	return best
}

func fillNoise[C cpu.Complex](x []C) {
	for i := range x {
		x[i] = C(complex(rand.Float64()-0.5, rand.Float64()-0.5))
	}
}

// compare times our transform, FFTW's and MKL's on the same buffers, after checking
// that they agree.
func compare[F cpu.Float, C cpu.Complex](n int, f form) []float64 {
	src, freeSrc := allocate[C](n)
	defer freeSrc()
	dst, freeDst := allocate[C](n)
	defer freeDst()
	contenders := []contender{ours[F](f, 1, dst, src)}
	fftw := map[bool]string{false: "libfftw3f.so.3", true: "libfftw3.so.3"}[f.double]
	for _, library := range [][2]string{{fftw, *wisdom}, {*mkl, ""}} {
		if library[0] == "" {
			continue
		}
		peer, err := newPeer(library[0], library[1], f, n, unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]))
		check(err)
		defer peer.close()
		contenders = append(contenders, peer)
	}
	fillNoise(src)
	var want []C
	for _, c := range contenders {
		clear(dst)
		c.run(1)
		if want == nil {
			want = slices.Clone(dst)
		} else if e := difference(raw.As[F](dst), raw.As[F](want)); e > 1e-5 || math.IsNaN(e) {
			log.Fatalf("the transforms of %d points differ by %g", n, e)
		}
	}
	return race(n, contenders)
}

func difference[F cpu.Float](a, b []F) float64 {
	var wrong, whole float64
	for i := range a {
		wrong += float64((a[i] - b[i]) * (a[i] - b[i]))
		whole += float64(b[i] * b[i])
	}
	return math.Sqrt(wrong / whole)
}

func ratioTable[F cpu.Float, C cpu.Complex](lengths []int, f form) {
	fmt.Println("| n | spectrum, µs | FFTW, µs | MKL, µs | Faster peer / spectrum |\n|--:|--:|--:|--:|--:|")
	logSum, least := 0.0, math.Inf(1)
	for _, n := range lengths {
		times := compare[F, C](n, f)
		ratio, mklTime := slices.Min(times[1:])/times[0], "not run"
		if len(times) > 2 {
			mklTime = micros(times[2])
		}
		logSum, least = logSum+math.Log(ratio), min(least, ratio)
		fmt.Printf("| %d | %s | %s | %s | %.2f× |\n", n, micros(times[0]), micros(times[1]), mklTime, ratio)
	}
	fmt.Printf("| Geometric mean | | | | **%.2f×** |\n| Least | | | | %.2f× |\n", math.Exp(logSum/float64(len(lengths))), least)
}

func threadTable(lengths []int) {
	fmt.Println("| n | One thread, µs | Two threads, µs | Ratio |\n|--:|--:|--:|--:|")
	for _, n := range lengths {
		if n >= 1<<16 {
			dst, src := make([]complex64, n), make([]complex64, n)
			fillNoise(src)
			times := race(n, []contender{ours[float32](form{}, 1, dst, src), ours[float32](form{}, 2, dst, src)})
			fmt.Printf("| %d | %s | %s | %.2f× |\n", n, micros(times[0]), micros(times[1]), times[0]/times[1])
		}
	}
}

// micros prints three significant digits, or all those before the point.
func micros(t float64) string {
	return strconv.FormatFloat(t, 'f', max(0, 2-int(math.Floor(math.Log10(t)))), 64)
}
