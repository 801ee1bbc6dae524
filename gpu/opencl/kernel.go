package opencl

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/spectrum/spectrum/gpu/driver"
	"github.com/spectrum/spectrum/internal/dynlib"
)

type kernel struct {
	mu     sync.Mutex // arguments belong to the kernel, from setting them to the launch
	handle uintptr

	arguments                        uint32
	threads, maxThreads, sharedBytes int
}

func (k *kernel) Limits() (maxThreads, sharedBytes int) { return k.maxThreads, k.sharedBytes }
func (k *kernel) Free()                                 { cl.ReleaseKernel.Call(k.handle) }

// building makes CPU runtimes compile one program at a time. PoCL does so anyway,
// and Oclgrind crashes otherwise.
var building sync.Mutex

func (d *device) Build(code driver.Code) (driver.Kernel, []byte, error) {
	if d.info.Emulated {
		building.Lock()
		defer building.Unlock()
	}
	program, err := d.program(code)
	if err != nil {
		return nil, nil, err
	}
	defer cl.ReleaseProgram.Call(program) // the kernel keeps it alive

	options := "-cl-std=CL1.2 -w"
	if property[uint64](d.id, deviceSingleFPConfig)&fpCorrectlyRoundedDivideSqrt != 0 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	s := status(cl.BuildProgram.Call(program, 1, uintptr(unsafe.Pointer(&d.id)), uintptr(unsafe.Pointer(dynlib.CString(options))), 0, 0))
	if s != 0 {
		if log := d.buildLog(program); log != "" || s == buildProgramFailure {
			return nil, nil, &driver.CompileError{Entry: code.Entry, Log: log}
		}
		return nil, nil, s.err("compiling " + code.Entry)
	}

	k := &kernel{threads: code.Threads}
	k.handle = cl.CreateKernel.Call(program, uintptr(unsafe.Pointer(dynlib.CString(code.Entry))), uintptr(unsafe.Pointer(&s)))
	if s == invalidKernelName {
		return nil, nil, driver.NoEntry(code.Entry)
	} else if s != 0 {
		return nil, nil, s.err("loading " + code.Entry)
	}
	cl.GetKernelInfo.Call(k.handle, kernelNumArgs, 4, uintptr(unsafe.Pointer(&k.arguments)), 0)
	cl.GetKernelWorkGroupInfo.Call(k.handle, d.id, kernelWorkGroupSize, 8, uintptr(unsafe.Pointer(&k.maxThreads)), 0)
	cl.GetKernelWorkGroupInfo.Call(k.handle, d.id, kernelLocalMemSize, 8, uintptr(unsafe.Pointer(&k.sharedBytes)), 0)
	k.sharedBytes = max(0, k.sharedBytes-reservedLocalBytes(d.id))
	if isNVIDIA(d.id) {
		// NVIDIA answers 256 for any kernel, yet fits it to the size that it requires.
		var required [3]int
		cl.GetKernelWorkGroupInfo.Call(k.handle, d.id, kernelCompileWorkGroupSize, unsafe.Sizeof(required), uintptr(unsafe.Pointer(&required)), 0)
		k.maxThreads = max(k.maxThreads, required[0])
	}
	if code.Keep {
		return k, binary(program), nil
	}
	return k, nil, nil
}

func (d *device) program(code driver.Code) (uintptr, error) {
	var s status
	if code.Binary != nil {
		data, size := &code.Binary[0], len(code.Binary)
		program := cl.CreateProgramWithBinary.Call(d.context, 1, uintptr(unsafe.Pointer(&d.id)), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&data)), 0, uintptr(unsafe.Pointer(&s)))
		return program, s.err("loading a compiled program")
	}
	text := dynlib.CString(code.Text)
	program := cl.CreateProgramWithSource.Call(d.context, 1, uintptr(unsafe.Pointer(&text)), 0, uintptr(unsafe.Pointer(&s)))
	return program, s.err("loading a program")
}

func (d *device) buildLog(program uintptr) string {
	var size uintptr
	cl.GetProgramBuildInfo.Call(program, d.id, programBuildLog, 0, 0, uintptr(unsafe.Pointer(&size)))
	log := make([]byte, size+1)
	cl.GetProgramBuildInfo.Call(program, d.id, programBuildLog, size, uintptr(unsafe.Pointer(&log[0])), 0)
	return strings.TrimSpace(dynlib.GoString(log))
}

// binary returns a built program's code for its one device, or nil.
func binary(program uintptr) []byte {
	var size uintptr
	if cl.GetProgramInfo.Call(program, programBinarySizes, 8, uintptr(unsafe.Pointer(&size)), 0); size == 0 {
		return nil
	}
	data := make([]byte, size)
	pointer := &data[0]
	if status(cl.GetProgramInfo.Call(program, programBinaries, 8, uintptr(unsafe.Pointer(&pointer)), 0)) != 0 {
		return nil
	}
	return data
}
