package opencl

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/spectrum/spectrum/gpu/driver"
	"github.com/spectrum/spectrum/internal/dynlib"
)

// Constants of CL/cl.h, without their CL_ prefix.
const (
	deviceTypeCPU = 1 << 1
	deviceTypeGPU = 1 << 2

	deviceType              = 0x1000
	deviceMaxComputeUnits   = 0x1002
	deviceMaxWorkGroupSize  = 0x1004
	deviceMaxWorkItemSizes  = 0x1005
	deviceMaxMemAllocSize   = 0x1010
	deviceMemBaseAddrAlign  = 0x1019
	deviceSingleFPConfig    = 0x101B
	deviceGlobalMemSize     = 0x101F
	deviceLocalMemSize      = 0x1023
	deviceAvailable         = 0x1027
	deviceCompilerAvailable = 0x1028
	deviceName              = 0x102B
	driverVersion           = 0x102D
	deviceVersion           = 0x102F
	deviceHostUnifiedMemory = 0x1035
	contextPlatform         = 0x1084

	fpCorrectlyRoundedDivideSqrt = 1 << 7
	queueProfilingEnable         = 1 << 1
	memReadWrite                 = 1 << 0
	memUseHostPtr                = 1 << 3
	memAllocHostPtr              = 1 << 4
	mapReadWrite                 = 1<<0 | 1<<1

	programBinarySizes         = 0x1165
	programBinaries            = 0x1166
	programBuildLog            = 0x1183
	kernelNumArgs              = 0x1191
	kernelWorkGroupSize        = 0x11B0
	kernelCompileWorkGroupSize = 0x11B1
	kernelLocalMemSize         = 0x11B2
	bufferCreateTypeRegion     = 0x1220
	profilingCommandEnd        = 0x1283
)

// cl holds the functions of OpenCL 1.2 that the driver calls.
var cl struct {
	GetPlatformIDs, GetDeviceIDs, GetDeviceInfo, CreateContext, ReleaseContext,
	CreateProgramWithSource, CreateProgramWithBinary, BuildProgram, GetProgramInfo, GetProgramBuildInfo, ReleaseProgram,
	CreateKernel, GetKernelInfo, GetKernelWorkGroupInfo, SetKernelArg, ReleaseKernel,
	CreateBuffer, CreateSubBuffer, ReleaseMemObject, EnqueueMapBuffer, EnqueueUnmapMemObject,
	CreateCommandQueue, ReleaseCommandQueue, Flush, Finish,
	EnqueueReadBuffer, EnqueueWriteBuffer, EnqueueCopyBuffer, EnqueueNDRangeKernel,
	EnqueueMarkerWithWaitList, EnqueueBarrierWithWaitList, WaitForEvents, GetEventProfilingInfo, ReleaseEvent dynlib.Func
}

var load = sync.OnceValue(func() error {
	paths := []string{"libOpenCL.so.1", "libOpenCL.so"}
	switch runtime.GOOS {
	case "windows":
		paths = []string{"OpenCL.dll"}
	case "darwin":
		paths = []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	return dynlib.Load(paths, "cl", &cl)
})

// A status is a cl_int that a call returned.
type status int32

const (
	deviceNotAvailable     status = -2
	memObjectAllocFailure  status = -4
	outOfResources         status = -5
	outOfHostMemory        status = -6
	buildProgramFailure    status = -11
	errorInWaitList        status = -14
	invalidCommandQueue    status = -36
	invalidKernelName      status = -46
	invalidWorkGroupSize   status = -54
	invalidBufferSize      status = -61
	nvidiaIllegalReadWrite status = -9999
)

// check turns the result of a call into an error that says what was being done.
func check(doing string, result uintptr) error { return status(result).err(doing) }

func (s status) err(doing string) error {
	var kind error
	switch s {
	case 0:
		return nil
	case memObjectAllocFailure, outOfHostMemory, invalidBufferSize:
		kind = driver.ErrOutOfMemory
	case invalidWorkGroupSize:
		kind = driver.ErrLimit
	case outOfResources, errorInWaitList, nvidiaIllegalReadWrite:
		kind = driver.ErrLaunch
	case deviceNotAvailable, invalidCommandQueue: // a reset invalidates every queue
		kind = driver.ErrDeviceLost
	default:
		return fmt.Errorf("OpenCL error %d while %s", s, doing)
	}
	return fmt.Errorf("%w (OpenCL error %d while %s)", kind, s, doing)
}

// property returns a fixed-size property of a device, or zero if it has none.
func property[T uint32 | uint64 | int | int64 | [16]int | [1024]byte](id, name uintptr) T {
	var value T
	cl.GetDeviceInfo.Call(id, name, unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)), 0)
	return value
}

func textProperty(id, name uintptr) string {
	text := property[[1024]byte](id, name)
	return dynlib.GoString(text[:])
}
