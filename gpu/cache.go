package gpu

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
)

// maxCacheEntries bounds the disk cache. Each transform length adds a few entries,
// of tens of kilobytes each.
const maxCacheEntries = 2000

// A diskCache keeps compiled kernels between runs. The zero value keeps none.
// It only ever saves time, so its failures are not errors.
type diskCache struct {
	dir    string
	target string // the device and compiler that the binaries are for
}

// cacheFor returns the cache of a device. Metal and the CPU runtimes of OpenCL
// keep caches of their own.
func cacheFor(info DeviceInfo) diskCache {
	root, err := os.UserCacheDir()
	if err != nil || info.Driver == "metal" || info.Emulated {
		return diskCache{}
	}
	return diskCache{filepath.Join(root, "spectrum", "kernels"), info.Driver + "\n" + info.Name + "\n" + info.Version}
}

func (c diskCache) path(text string) string {
	sum := sha256.Sum256([]byte(c.target + "\n" + text))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:]))
}

// load returns the binary of a kernel's text, or nil. An entry starts with a
// checksum, because a driver may crash on a damaged binary.
func (c diskCache) load(text string) []byte {
	if c.dir == "" {
		return nil
	}
	entry, err := os.ReadFile(c.path(text))
	if err != nil || len(entry) <= sha256.Size {
		return nil
	}
	binary := entry[sha256.Size:]
	if sum := sha256.Sum256(binary); !bytes.Equal(sum[:], entry[:sha256.Size]) {
		return nil
	}
	return binary
}

// store saves a binary by renaming, so that other processes see all of it or none.
func (c diskCache) store(text string, binary []byte) {
	if c.dir == "" || len(binary) == 0 || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(c.dir, "partial-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	sum := sha256.Sum256(binary)
	_, err = file.Write(append(sum[:], binary...))
	if file.Close() == nil && err == nil {
		_ = os.Rename(file.Name(), c.path(text))
	}
	c.trim(maxCacheEntries)
}

// trim removes the older half of the entries once there are more than limit.
func (c diskCache) trim(limit int) {
	entries, _ := os.ReadDir(c.dir)
	if len(entries) <= limit {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files[:len(files)/2] {
		os.Remove(filepath.Join(c.dir, file.Name()))
	}
}
