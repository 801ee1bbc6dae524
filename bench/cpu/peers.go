//go:build cgo && linux

package main

// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "peers.h"
import "C"

import (
	"fmt"
	"path/filepath"
	"unsafe"
)

// A contender runs one transform a number of times.
type contender struct {
	run   func(times int)
	close func()
}

// allocate returns memory that C may keep a pointer to, aligned to a cache line.
func allocate[T any](n int) (s []T, free func()) {
	var item T
	p := C.aligned_alloc(64, C.size_t((uintptr(n)*unsafe.Sizeof(item)+63)&^63))
	return unsafe.Slice((*T)(p), n), func() { C.free(p) }
}

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

// newPeer plans a transform with the library at path: FFTW's if wisdom names a
// folder for its measurements, or else MKL's.
func newPeer(path, wisdom string, f form, n int, dst, src unsafe.Pointer) (contender, error) {
	library, wisdomFile := C.CString(path), C.CString(filepath.Join(wisdom, filepath.Base(path)+".wisdom"))
	defer C.free(unsafe.Pointer(library))
	defer C.free(unsafe.Pointer(wisdomFile))
	p := &C.peer{src: src, dst: dst}
	var planned C.int
	if wisdom != "" {
		planned = C.peer_fftw(p, library, wisdomFile, C.int(n), cBool(f.double), cBool(f.real))
	} else {
		planned = C.peer_mkl(p, library, C.int(n), cBool(f.double), cBool(f.real))
	}
	if planned == 0 {
		return contender{}, fmt.Errorf("%s did not load, or cannot transform %d points", path, n)
	}
	return contender{func(times int) { C.peer_run(p, C.long(times)) }, func() { C.peer_close(p) }}, nil
}
