package signal_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

func ExampleRowSearch() {
	backend := cpu.New()
	defer backend.Close()
	search, err := signal.NewRowSearch(backend, signal.NewTextTable([]string{"Mains hum", "Bat chirp", "HUMPBACK song"}))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer search.Close()
	for _, typed := range []string{"h", "hum", "hump"} {
		result, err := search.Find(context.Background(), typed)
		fmt.Printf("%s %d %v\n", typed, result.Marks, err)
	}
	// Output:
	// h [1 1 1] <nil>
	// hum [1 0 1] <nil>
	// hump [0 0 1] <nil>
}

// stalledRows is a backend whose searches each end when release gets a value.
type stalledRows struct {
	signal.Backend
	release chan struct{}
}

type (
	stalledEngine struct {
		tensor.Engine
		stalledTable
	}
	stalledTable struct{ release chan struct{} }
)

func (b stalledRows) Engine() tensor.Engine {
	return stalledEngine{stalledTable: stalledTable{b.release}}
}

func (t stalledTable) LoadRows(signal.TextTable) (signal.RowTable, signal.Timing, error) {
	return t, signal.Timing{}, nil
}

func (t stalledTable) Submit(int, []byte) func() ([]byte, signal.Timing, error) {
	return func() ([]byte, signal.Timing, error) {
		<-t.release
		return []byte{1}, signal.Timing{}, nil
	}
}

func (stalledTable) Close() {}

func TestRowSearchBoundsTheSearchesInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		search, err := signal.NewRowSearch(stalledRows{release: release}, signal.SampleTable(1, 1))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		submitted := make(chan (<-chan signal.SearchResult), 99)
		go func() {
			for range signal.MaxSearches + 2 {
				submitted <- search.Submit(ctx, "a")
			}
		}()
		expect := func(n int) {
			t.Helper()
			if synctest.Wait(); len(submitted) != n {
				t.Fatalf("%d calls have returned, want %d", len(submitted), n)
			}
		}
		expect(signal.MaxSearches)
		release <- struct{}{}
		expect(signal.MaxSearches + 1)
		cancel()
		expect(signal.MaxSearches + 2)
		close(release)
		search.Close()
		for i := range signal.MaxSearches + 2 {
			if result := <-<-submitted; errors.Is(result.Err, context.Canceled) != (i > signal.MaxSearches) {
				t.Errorf("search %d ends with %v", i, result.Err)
			}
		}
	})
}

func TestRowSearchRefusals(t *testing.T) {
	if _, err := signal.NewRowSearch(cpu.New(), signal.TextTable{Width: 4, Text: []byte("ragged")}); err == nil {
		t.Error("a ragged table is accepted")
	}
	search, err := signal.NewRowSearch(cpu.New(), signal.SampleTable(10, 1))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := search.Find(t.Context(), strings.Repeat("a", signal.MaxPhrase+1)); err == nil {
		t.Error("a phrase over the limit is accepted")
	}
	search.Close()
	search.Close()
	if _, err := search.Find(t.Context(), "a"); err == nil {
		t.Error("a closed table is searched")
	}
}

func TestSampleTable(t *testing.T) {
	table := signal.SampleTable(8000, 7)
	if !bytes.Equal(table.Text, signal.SampleTable(8000, 7).Text) || bytes.Equal(table.Text, signal.SampleTable(8000, 8).Text) {
		t.Error("the rows do not follow from the seed")
	}
	if n := bytes.Count(bytes.ToLower(table.Text), []byte(signal.SamplePhrase)); n < 900 || n > 1100 {
		t.Errorf("%d rows hold the sample phrase", n)
	}
	for i := range table.Rows() {
		if row := table.Row(i); len(strings.Fields(row)) != 7 {
			t.Fatalf("row %d is cut short: %q", i, row)
		}
	}
}
