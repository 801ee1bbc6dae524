package gpu

import (
	"bytes"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/spectrum/spectrum/gpu/driver"
	"github.com/spectrum/spectrum/internal/raw"
)

// compileCounter counts the kernels that a device builds from text.
type compileCounter struct {
	driver.Device
	count int
}

func (c *compileCounter) Build(code driver.Code) (driver.Kernel, []byte, error) {
	if code.Binary == nil {
		c.count++
	}
	return c.Device.Build(code)
}

func (*compileCounter) Free() {} // the device belongs to all tests

func TestCacheSparesTheCompilerAndSurvivesDamage(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *Device) {
		if shared.info.Driver == "metal" {
			t.Skip("Metal keeps its own cache")
		}
		cache := diskCache{t.TempDir(), "test"}
		text, err := addProgram.text(shared.info.Driver)
		rig{TB: t}.must(err)
		run := func(when string, wantCompiles int) {
			counter := &compileCounter{Device: shared.raw}
			r := rig{t, newDevice(shared.info, counter)}
			defer r.Close()
			r.cache = cache
			q, b := r.queue(), r.buffer(40, false)
			r.must(q.Write(b, raw.Bytes(counting(10, 0))))
			r.add(q, b, b, 2)
			r.expect(q, b, counting(10, 2))
			if counter.count != wantCompiles {
				t.Errorf("%s: %d compilations, want %d", when, counter.count, wantCompiles)
			}
		}
		run("when empty", 1)
		run("when filled", 0)
		rig{TB: t}.must(os.Truncate(cache.path(text), 100))
		run("when cut short", 1)
		run("when mended", 0)
		cache.store(text, []byte("sound, but refused by the driver"))
		run("when refused", 1)
	})
}

func TestCacheUnderConcurrentWriters(t *testing.T) {
	cache := diskCache{t.TempDir(), "test"}
	var group sync.WaitGroup
	for writer := range byte(8) {
		group.Go(func() {
			for range 10 {
				cache.store("text", bytes.Repeat([]byte{writer}, 10000))
				if got := cache.load("text"); got != nil && bytes.Count(got, got[:1]) != 10000 {
					t.Error("an entry mixes two writers")
				}
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(cache.dir); len(entries) != 1 || cache.load("text") == nil {
		t.Errorf("the cache holds %v, want one sound entry", entries)
	}
	if other := (diskCache{cache.dir, "another device"}); other.load("text") != nil || cache.load("other text") != nil {
		t.Error("an entry was served for another device or text")
	}
}

func TestCacheDropsItsOldestEntries(t *testing.T) {
	cache, texts := diskCache{t.TempDir(), "test"}, []string{"oldest", "old", "new", "newest"}
	for i, text := range texts {
		cache.store(text, []byte(text))
		rig{TB: t}.must(os.Chtimes(cache.path(text), time.Time{}, time.Unix(int64(1e9+60*i), 0)))
	}
	cache.trim(4)
	if cache.load("oldest") == nil {
		t.Error("an entry was dropped below the limit")
	}
	cache.trim(3)
	for i, text := range texts {
		if kept := cache.load(text) != nil; kept != (i >= 2) {
			t.Errorf("%s: kept is %t", text, kept)
		}
	}
}
