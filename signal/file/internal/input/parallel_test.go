package input

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func TestLargeReadsMatchTheFile(t *testing.T) {
	data := make([]byte, 11*pieceBytes+5)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
	got := make([]byte, 9*pieceBytes+1)
	for _, offset := range []int{0, 3, 2*pieceBytes + 5, 7 * pieceBytes, len(data)} {
		want := data[offset:min(offset+len(got), len(data))]
		n, err := parallel{bytes.NewReader(data)}.ReadAt(got, int64(offset))
		if !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (len(want) < len(got)) {
			t.Errorf("from %d: read %d bytes with error %v, want the file's %d", offset, n, err, len(want))
		}
	}
}
