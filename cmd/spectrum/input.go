package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/spectrum/spectrum/samples"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/file"
	"github.com/spectrum/spectrum/signal/gen"
	"github.com/spectrum/spectrum/signal/mic"
	"github.com/spectrum/spectrum/signal/tensor"
)

// An input opens sources as the flags say.
type input struct {
	options file.Options
	apply   tensor.Chain
	suggest func(name string) []string // the commands that a name may be a slip for
}

// open returns the source of any name that the command line takes.
func (in *input) open(ctx context.Context, name string, options file.Options) (signal.Source, error) {
	switch {
	case name == "demo":
		return gen.Demo(options.Rate).Source(name)
	case name == "mic":
		return mic.Open(ctx, options.Rate)
	case name == "-":
		return file.OpenStream(ctx, name, os.Stdin, options)
	case strings.HasPrefix(name, samples.Prefix):
		return samples.Open(ctx, name, options)
	case strings.HasPrefix(name, gen.Prefix):
		spec, err := gen.Parse(name, options.Rate)
		if err != nil {
			return nil, err
		}
		return spec.Source(name)
	}
	src, err := file.Open(ctx, name, options)
	if errors.Is(err, fs.ErrNotExist) {
		if commands := in.suggest(name); len(commands) > 0 {
			err = fmt.Errorf("%w; did you mean the command %q?", err, commands[0])
		}
	}
	return src, err
}

// openForInterface is open, with the flags or without them.
func (in *input) openForInterface(ctx context.Context, name string, flags bool) (signal.Source, error) {
	if !flags {
		return in.open(ctx, name, file.Options{})
	}
	return in.open(ctx, name, in.options)
}

// statAll returns the files behind those of the names that have one.
func statAll(names []string) []fs.FileInfo {
	var files []fs.FileInfo
	for _, name := range names {
		info, err := os.Stat(name)
		if name == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil {
			files = append(files, info)
		}
	}
	return files
}

// given returns the flags that were passed and that steer open.
func (in *input) given(flags *pflag.FlagSet) []string {
	var args []string
	for _, name := range []string{"rate", "format", "raw-channels", "time-column", "centre", "device"} {
		if flags.Changed(name) {
			args = append(args, "--"+name, flags.Lookup(name).Value.String())
		}
	}
	for _, channel := range in.options.Channels {
		args = append(args, "--channel", channel)
	}
	if in.options.IQ {
		args = append(args, "--iq")
	}
	return args
}
