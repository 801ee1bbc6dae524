// Package export writes results to files: CSV, JSON and NPY for data, PNG and
// SVG for figures. A file appears whole or not at all.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/internal/figure"
)

// Formats lists the extensions that a [Result] can be written as.
func Formats() []string { return []string{".csv", ".json", ".npy", ".png", ".svg"} }

// FormatOf returns the extension of path, or an error if it is none of [Formats].
func FormatOf(path string) (string, error) {
	format := strings.ToLower(filepath.Ext(path))
	if !slices.Contains(Formats(), format) {
		return "", fmt.Errorf("cannot tell the format of %s: end its name in one of %s", path, strings.Join(Formats(), " "))
	}
	return format, nil
}

// A Result is something that can be exported. Making one does no work.
type Result struct {
	table  func() table // for CSV, and for NPY unless npy is set
	npy    func(io.Writer) error
	json   func(w io.Writer, withData bool) error
	figure func() figure.Figure // or nil
}

// Summary writes one line of JSON for each source: the figures, without the
// arrays of data that a JSON export adds.
func (r Result) Summary(w io.Writer) error { return r.json(w, false) }

// Write writes the result in one of [Formats].
func (r Result) Write(w io.Writer, format string) error {
	if r.figure == nil && (format == ".png" || format == ".svg") {
		return errors.New("this result has no figure: use .json, .csv or .npy")
	}
	switch format {
	case ".csv":
		return r.table().writeCSV(w)
	case ".json":
		return r.json(w, true)
	case ".npy":
		if r.npy != nil {
			return r.npy(w)
		}
		return r.table().writeNPY(w)
	case ".png":
		return r.figure().WritePNG(w)
	case ".svg":
		return r.figure().WriteSVG(w)
	}
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), " "))
}

// Save writes the result to path, in the format of its extension.
func (r Result) Save(ctx context.Context, path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return WriteFile(ctx, path, func(w io.Writer) error { return r.Write(w, format) })
}

// SaveNew saves the result under the first free name of stem+format,
// stem-2+format and so on, and returns that name. It replaces no file.
func (r Result) SaveNew(ctx context.Context, stem, format string) (string, error) {
	path := stem + format
	for n := 2; ; n++ {
		claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			claim.Close()
			break
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", describe(path, err)
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, format)
	}
	if err := r.Save(ctx, path); err != nil {
		os.Remove(path)
		return "", err
	}
	return path, nil
}
