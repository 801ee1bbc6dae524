package tensortest

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/tensor"
)

// engineOnly is a backend of which only the engine may be used.
type engineOnly struct {
	signal.Backend
	engine tensor.Engine
}

func (b engineOnly) Engine() tensor.Engine { return b.engine }

// RunSearch checks an engine's row search, with many searches in flight.
func RunSearch(t *testing.T, e tensor.Engine) {
	// So few letters make near misses, and matches across the ends of rows, common.
	// The last four differ from each other only as upper and lower case do.
	random, letters := rand.New(rand.NewPCG(1, 2)), []byte("aAbB@`\xc9\xe9")
	word := func(n int) []byte {
		text := make([]byte, n)
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return text
	}
	fold := strings.NewReplacer("A", "a", "B", "b").Replace

	for _, shape := range [][2]int{{1, 1}, {3, 5}, {257, 7}, {20_001, 16}, {9, 300}} {
		table := signal.TextTable{Width: shape[1], Text: word(shape[0] * shape[1])}
		search, err := signal.NewRowSearch(engineOnly{engine: e}, table)
		if err != nil {
			t.Fatal(err)
		}
		var pending []<-chan signal.SearchResult
		for length := range 9 {
			pending = append(pending, search.Submit(t.Context(), string(word(length))))
		}
		last := table.Row(table.Rows() - 1)
		pending = append(pending, search.Submit(t.Context(), last[max(0, len(last)-signal.MaxPhrase):]))
		search.Close()

		for _, results := range pending {
			got, want := <-results, make([]byte, table.Rows())
			for row := range want {
				if strings.Contains(fold(table.Row(row)), fold(got.Phrase)) {
					want[row] = 1
				}
			}
			if got.Err != nil || !bytes.Equal(got.Marks, want) || got.Count != bytes.Count(want, []byte{1}) {
				t.Errorf("%q in a table of %v: %d rows (%v), want %d", got.Phrase, shape, got.Count, got.Err, bytes.Count(want, []byte{1}))
			}
			if got.Timing.Backend == "" || got.Timing.Total < got.Timing.Encode {
				t.Errorf("the timing is %+v", got.Timing)
			}
		}
	}
}
