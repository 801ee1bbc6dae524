package tui_test

import (
	"context"
	"errors"
	"log"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
	"github.com/spectrum/spectrum/tui"
)

// cpuOnly offers the interface no GPU.
type cpuOnly struct{ backend signal.Backend }

func (c cpuOnly) Open(string) (signal.Backend, error) { return c.backend, nil }

func (cpuOnly) GPUs() ([]signal.Backend, []error) {
	return nil, []error{errors.New("this program has no GPU backend")}
}

// Open a file's spectrogram from a program of your own.
func ExampleRun() {
	err := tui.Run(context.Background(), tui.Config{
		Sources: []string{"song.flac"},
		Open: func(ctx context.Context, name string, _ bool) (signal.Source, error) {
			return file.Open(ctx, name, file.Options{})
		},
		Backends: cpuOnly{cpu.New()},
		View:     tui.Spectrogram,
	})
	if err != nil {
		log.Fatal(err)
	}
}
