package file_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
)

func ExampleOpenStream() {
	export := "Time;Channel A\n(ms);(V)\n0,0;1,25\n0,5;-0,75\n1,0;0,50\n"
	src, err := file.OpenStream(context.Background(), "scope.csv", strings.NewReader(export), file.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer src.Close()
	info := src.Info()
	fmt.Println(info.Frames, info.Channels)
	fmt.Println(strings.Join(info.Inferences, "\n"))
	// Output:
	// 3 [{Channel A V}]
	// columns are separated by semicolons, and the data starts on line 3
	// numbers have decimal commas
	// time is column 1 ("Time"), in milliseconds
	// rate 2000 Hz, from evenly spaced time stamps
}

func ExampleWrite() {
	if err := file.Write(context.Background(), os.Stdout, "csv", signal.FromSamples([]float64{1, 0, -1}, 4)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// time (s),ch1
	// 0,1
	// 0.25,0
	// 0.5,-1
}
