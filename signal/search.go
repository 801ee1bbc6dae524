package signal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// The limits of a row search.
const (
	MaxPhrase   = 256 // bytes
	MaxSearches = 3   // in flight at once
)

// A RowLoader is a tensor engine that can also search rows, as those of the
// packages cpu and gpu can. It gets tables and phrases in lower case.
type RowLoader interface {
	// LoadRows puts a table of one row or more on the device, and may keep its text.
	LoadRows(TextTable) (RowTable, Timing, error)
}

// A RowTable is a table on a device.
type RowTable interface {
	// Submit starts a search in a free slot, from 0 to MaxSearches-1, and returns
	// a function that waits for it. That gives a byte for each row, 1 for a match,
	// which last until the slot's next search, and the device's own timings.
	Submit(slot int, phrase []byte) (wait func() ([]byte, Timing, error))

	// Close frees the table, when no search is in flight.
	Close()
}

// A RowSearch finds the rows of a table that contain a phrase, ignoring ASCII
// case. The table stays on the device. It is safe for concurrent use.
type RowSearch struct {
	// Load is what it took to put the table on the device.
	Load Timing

	table RowTable
	free  chan int // the slots that no search holds; closed by Close
	close sync.Once
}

// A SearchResult is the answer to one phrase.
type SearchResult struct {
	Phrase string
	Marks  []byte // for each row, 1 if it holds the phrase and else 0
	Count  int    // how many rows do
	Err    error

	// Timing has in Encode the time that submitting took the caller, and in Total
	// the time from then until the marks reached the host.
	Timing Timing
}

// NewRowSearch puts a copy of the table on the backend's device.
func NewRowSearch(backend Backend, table TextTable) (*RowSearch, error) {
	if table.Width < 1 || len(table.Text) == 0 || len(table.Text)%table.Width != 0 {
		return nil, fmt.Errorf("row search: %d bytes are not one or more whole rows of width %d", len(table.Text), table.Width)
	}
	loader, ok := backend.Engine().(RowLoader)
	if !ok {
		return nil, errors.New("this backend has no row search: use --backend cpu")
	}
	start := time.Now()
	loaded, timing, err := loader.LoadRows(TextTable{table.Width, lowerASCII(table.Text)})
	if err != nil {
		return nil, fmt.Errorf("row search: %w", err)
	}
	timing.Total = time.Since(start)
	s := &RowSearch{Load: timing, table: loaded, free: make(chan int, MaxSearches)}
	for slot := range MaxSearches {
		s.free <- slot
	}
	return s, nil
}

// Submit starts a search, and returns the channel that will carry its one result.
// It blocks only while MaxSearches others are in flight. A result need not be read.
func (s *RowSearch) Submit(ctx context.Context, phrase string) <-chan SearchResult {
	results := make(chan SearchResult, 1)
	slot, err := s.reserve(ctx, phrase)
	if err != nil {
		results <- SearchResult{Phrase: phrase, Err: err}
		return results
	}
	start := time.Now()
	wait := s.table.Submit(slot, lowerASCII([]byte(phrase)))
	encode := time.Since(start)
	go func() {
		marks, timing, err := wait()
		timing.Backend, timing.Encode, timing.Total = s.Load.Backend, encode, time.Since(start)
		result := SearchResult{phrase, bytes.Clone(marks), bytes.Count(marks, []byte{1}), err, timing}
		s.free <- slot
		results <- result
	}()
	return results
}

// Find submits a search and waits for it.
func (s *RowSearch) Find(ctx context.Context, phrase string) (SearchResult, error) {
	select {
	case result := <-s.Submit(ctx, phrase):
		return result, result.Err
	case <-ctx.Done():
		return SearchResult{Phrase: phrase, Err: ctx.Err()}, ctx.Err()
	}
}

func (s *RowSearch) reserve(ctx context.Context, phrase string) (int, error) {
	if len(phrase) > MaxPhrase {
		return 0, fmt.Errorf("row search: the phrase has %d bytes; shorten it to %d", len(phrase), MaxPhrase)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	select {
	case slot, open := <-s.free:
		if !open {
			return 0, errors.New("row search: the table is closed")
		}
		return slot, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// Close waits for the searches in flight, and frees the table.
func (s *RowSearch) Close() {
	s.close.Do(func() {
		for range MaxSearches {
			<-s.free
		}
		close(s.free)
		s.table.Close()
	})
}

// lowerASCII returns a copy of text with A to Z in lower case, and all other bytes as they are.
func lowerASCII(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, c := range lower {
		if c-'A' <= 'Z'-'A' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return lower
}
