package segment

import (
	"bytes"
	"testing"
	"testing/iotest"
)

func TestBlocksHoldEverySegmentOnce(t *testing.T) {
	const length, hop = 5, 2
	for size := range 24 {
		for perBlock := 1; perBlock <= 4; perBlock++ {
			stream := []byte("abcdefghijklmnopqrstuvwx")[:size]
			cutter := NewCutter(iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(stream))), length, hop)
			block, start := make([]byte, cutter.Size(perBlock)), 0
			for n := perBlock; n == perBlock; {
				var err error
				if n, err = cutter.Next(block, perBlock); err != nil {
					t.Fatal(err)
				}
				for i := range n {
					if got, want := block[i*hop:][:length], stream[start:start+length]; !bytes.Equal(got, want) {
						t.Fatalf("%d bytes, %d a block: segment %q, want %q", size, perBlock, got, want)
					}
					start += hop
				}
			}
			if start+length <= size {
				t.Errorf("%d bytes, %d a block: the segment at %d was dropped", size, perBlock, start)
			}
		}
	}
}
