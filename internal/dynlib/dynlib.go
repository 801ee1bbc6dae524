// Package dynlib loads C libraries at run time, without cgo.
package dynlib

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Func is a C function whose arguments are all integers or pointers.
type Func uintptr

// Call calls f. A Go pointer must be converted to uintptr in the argument list
// itself, which keeps its target alive and in place until the call returns.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// Load opens the first of paths that has every function of table, a struct of
// Funcs, and fills it in. A function's name is prefix, its field's name and that
// field's tag "suffix". One with the tag optional:"true" is left 0 if it is absent.
// The library stays loaded. The error is the first path's.
func Load[T any](paths []string, prefix string, table *T) error {
	first := errors.New("no such library on this system")
	for i, path := range paths {
		err := bind(path, prefix, reflect.ValueOf(table).Elem())
		if err == nil {
			return nil
		}
		if i == 0 {
			first = err
		}
	}
	return first
}

func bind(path, prefix string, table reflect.Value) error {
	library, err := open(path)
	if err != nil {
		return err
	}
	for field, value := range table.Fields() {
		name := prefix + field.Name + field.Tag.Get("suffix")
		address, err := lookup(library, name)
		if err != nil && field.Tag.Get("optional") == "" {
			return fmt.Errorf("%s is too old: it lacks %s", path, name)
		}
		value.SetUint(uint64(address))
	}
	return nil
}

// CString returns s with a NUL after it.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString returns the text before the first NUL.
func GoString(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// Bytes returns size bytes of C memory as a slice.
func Bytes(address uintptr, size int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// StringAt returns the NUL-terminated text at an address in C memory.
func StringAt(address uintptr) string {
	size := 0
	for Bytes(address, size+1)[size] != 0 {
		size++
	}
	return string(Bytes(address, size))
}
