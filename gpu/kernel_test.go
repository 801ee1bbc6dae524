package gpu

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spectrum/spectrum/gpu/driver"
	"github.com/spectrum/spectrum/internal/gputest"
)

func TestKernelIsCompiledOncePerVariant(t *testing.T) {
	eachRig(t, func(r rig) {
		program := func(value int) Program {
			return Program{Entry: "constant_value", Threads: 1, Defines: Defines{"VALUE": value, "N": 1},
				Source: "KERNEL constant_value(OUT(int, out, 0), PARAMS(int, p, 1)) { out[0] = p-VALUE; }"}
		}
		if first := r.kernel(program(3)); first != r.kernel(program(3)) {
			r.Error("the same program gave two kernels")
		}
		q, out := r.queue(), r.buffer(4, false)
		for _, value := range []int{3, -4} {
			q.Launch(r.kernel(program(value)), 1, Params(new(int32(10))), out)
			r.expect(q, out, []int32{int32(10 - value)})
		}
	})
}

func TestKernelErrorsNameTheCause(t *testing.T) {
	eachRig(t, func(r rig) {
		_, err := r.Compile(Program{Entry: "k", Source: "KERNEL k(OUT(int, out, 0), PARAMS(int, p, 1)) {\n  out[0] = misspelt;\n}"})
		if refusal, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(refusal.Log, "misspelt") {
			r.Errorf("a misspelt name gave %v", err)
		}
		absent := addProgram
		absent.Entry = "absent"
		if _, err := r.Compile(absent); err == nil || !strings.Contains(err.Error(), "no kernel of that name") {
			r.Errorf("an absent kernel gave %v", err)
		}
		if _, err := r.Compile(Program{Source: addProgram.Source}); err == nil || !strings.Contains(err.Error(), "set its Entry") {
			r.Errorf("a program without an entry gave %v", err)
		}
		if _, err := r.Compile(Program{Entry: "k", File: "absent.h"}); err == nil || !strings.Contains(err.Error(), "absent.h") {
			r.Errorf("an absent file gave %v", err)
		}
		if _, err := r.Compile(Program{Entry: "k", Binary: []byte("this is not compiled code")}); err == nil {
			r.Error("text loaded as a binary")
		}
		for _, p := range []Program{{Threads: r.info.MaxThreads + 1}, {Threads: -1}, {SharedBytes: r.info.SharedBytes + 4}} {
			if _, err := r.Compile(p); !errors.Is(err, ErrLimit) {
				r.Errorf("%d threads and %d bytes gave %v", p.Threads, p.SharedBytes, err)
			}
		}
	})
}

// nativeSources hold, in each driver's own language, a kernel that numbers its threads.
var nativeSources = map[string]string{
	"metal":  "#include <metal_stdlib>\nkernel void ids(device int *out [[buffer(0)]], uint i [[thread_position_in_grid]]) { out[i] = i; }",
	"cuda":   `extern "C" __global__ void ids(int *out) { int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = i; }`,
	"opencl": "__kernel void ids(__global int *out) { out[get_global_id(0)] = get_global_id(0); }",
}

func (r rig) expectIDs(p Program) {
	p.Entry, p.Threads = "ids", 8
	q, out := r.queue(), r.buffer(4*24, false)
	q.Launch(r.kernel(p), 3, nil, out)
	r.expect(q, out, counting(24, 0))
}

func TestKernelInTheNativeLanguage(t *testing.T) {
	eachRig(t, func(r rig) { r.expectIDs(Program{Source: "\ufeff" + nativeSources[r.info.Driver], Native: true}) })
}

// Metal's library is a header, whose templates have parameters such as T and N.
func TestKernelDefinesComeAfterMetalsLibrary(t *testing.T) {
	for _, native := range []bool{false, true} {
		text, err := Program{Source: nativeSources["metal"], Native: native, Defines: Defines{"N": 8}}.text("metal")
		before, _, _ := strings.Cut(text, "#define N 8")
		if err != nil || !strings.Contains(before, "#include <metal_stdlib>") {
			t.Errorf("with Native %t, N is defined ahead of the library (error %v)", native, err)
		}
	}
}

func TestKernelFromABinary(t *testing.T) {
	eachRig(t, func(r rig) { r.expectIDs(Program{Binary: r.precompile(nativeSources[r.info.Driver])}) })
}

func (r rig) precompile(source string) []byte {
	if r.info.Driver != "metal" {
		k, binary, err := r.raw.Build(driver.Code{Text: source, Entry: "ids", Keep: true})
		r.must(err)
		k.Free()
		return binary
	}
	if runtime.GOOS != "darwin" {
		return []byte("MTLB" + source) // the double's stand-in for a .metallib
	}
	input, output := filepath.Join(r.TempDir(), "ids.metal"), filepath.Join(r.TempDir(), "ids.metallib")
	r.must(os.WriteFile(input, []byte(source), 0o600))
	if log, err := exec.Command("xcrun", "-sdk", "macosx", "metal", "-o", output, input).CombinedOutput(); err != nil {
		r.Skipf("Xcode's Metal compiler did not run: %v: %s", err, log)
	}
	library, err := os.ReadFile(output)
	r.must(err)
	return library
}

func TestKernelCanFillThreadgroupMemory(t *testing.T) {
	const source = `
KERNEL reverse_pool(OUT(int, out, 0), PARAMS(uint, n, 1)) {
  SHARED_POOL(int, pool);
  for (uint i = LOCAL_ID; i < n; i += THREADS) pool[n - 1 - i] = (int)(n - 1 - i);
  BARRIER();
  for (uint i = LOCAL_ID; i < n; i += THREADS) out[i] = pool[i];
}`
	eachRig(t, func(r rig) {
		size := min(r.info.SharedBytes, 256<<10)
		p := Program{Entry: "reverse_pool", Source: source, SharedBytes: size, Threads: 512}
		if _, err := r.Compile(p); errors.Is(err, ErrLimit) && r.info.Driver != "cuda" {
			r.Log(err)
			p.Threads = 0
		}
		k := r.kernel(p)
		q, out := r.queue(), r.buffer(size, false)
		q.Launch(k, 1, Params(new(uint32(size/4))), out)
		r.expect(q, out, counting(size/4, 0))
	})
}

// dialectProgram uses each part of the dialect.
var dialectProgram = Program{Entry: "dialect", Threads: 2, Source: `
typedef struct { uint small; u64 large; float x; i8 negative; } Mixed;
CONSTANT float table[2] = {0.5f, 0.25f};
FN void twice(THREAD float2 *v) { *v += *v; }
FN float first(SHARED const float *s, DEVICE const float *d) { return s[0] + d[0]; }
DENSE_KERNEL(2) dialect(INOUT(float, out, 0), PARAMS(Mixed, p, 1)) {
  SHARED_ARRAY(float, s, 4);
  if (GLOBAL_ID == 0) { s[0] = 1.0f; out[0] = 2.0f; }
  DEVICE_BARRIER();
  if (GLOBAL_ID != 1) return;
  float2 v = -make_float2(1, p.x) * 2.0f - make_float2(1.0f, 1.0f);
  twice(&v);
  float4 w = make_float4(1, 2, 3, 4) / 2.0f;
  float sum = 0.0f;
  UNROLL for (int i = 0; i < 2; i++) sum += table[i];
  NO_UNROLL for (uint i = 0; i < p.small; i++) sum += 1.0f;
  out[1] = first(s, out);
  out[2] = v.y;
  out[3] = w.w;
  out[4] = sum;
  out[5] = (float)(p.large >> 40);
  out[6] = p.negative;
  out[7] = as_float(as_uint(p.x) ^ 0x80000000u);
  out[8] = hypot(3e30f, p.x * 1e30f);
  out[9] = tanh(p.x * 1e30f);
  out[10] = (float)mul_hi(0x80000000u, 2 * p.small);
  out[11] = (float)GROUPS;
  out[12] = isnan(NAN) && isinf(p.x * INFINITY) ? 1.0f : 0.0f;
}`}

func TestKernelDialectMeansTheSameEverywhere(t *testing.T) {
	type mixed struct {
		small    uint32
		large    uint64
		x        float32
		negative int8
	}
	want := []float64{2, 3, -18, 2, 3.75, 5, -7, -4, 5e30, 1, 3, 2, 1}
	eachRig(t, func(r rig) {
		q, out := r.queue(), r.buffer(4*len(want), true)
		q.Launch(r.kernel(dialectProgram), 2, Params(&mixed{3, 5 << 40, 4, -7}), out)
		r.must(q.Finish())
		for i, got := range View[float32](out) {
			if !(math.Abs(float64(got)/want[i]-1) < 1e-6) {
				r.Errorf("out[%d] = %g, want %g", i, got, want[i])
			}
		}
	})
}

func TestDeviceOutOfMemory(t *testing.T) {
	eachRig(t, func(r rig) {
		if _, err := r.NewBuffer(int(r.info.MaxBuffer) + 1); !errors.Is(err, ErrOutOfMemory) {
			r.Errorf("a buffer over the limit gave %v", err)
		}
		if r.info.Driver == "cuda" { // its limit is the whole memory, part of which is in use
			if _, err := r.NewBuffer(int(r.info.MaxBuffer)); !errors.Is(err, ErrOutOfMemory) {
				r.Errorf("all the memory gave %v", err)
			}
		}
		q, b := r.queue(), r.buffer(8, true)
		copy(View[int32](b), counting(2, 0))
		r.expect(q, b, counting(2, 0))
	})
}

func TestDeviceCloseEndsEverything(t *testing.T) {
	gputest.Each(t, OpenDevice, func(t *testing.T, d *Device) {
		r := rig{t, d}
		q, k, b := r.queue(), r.kernel(addProgram), r.buffer(64, false)
		r.must(q.Write(b, make([]byte, 64)))
		r.add(q, b, b, 1)
		e := q.Mark()
		r.add(q, b, b, 1)
		r.must(d.Close())
		r.must(d.Close())
		q.Launch(k, 1, make([]byte, 8), b, b)
		_, allocated := d.NewBuffer(4)
		for i, err := range []error{q.Finish(), e.Wait(), allocated, q.Write(b, make([]byte, 64))} {
			if !errors.Is(err, errClosed) {
				t.Errorf("call %d after Close gave %v", i, err)
			}
		}
		e.Close()
	})
}

func TestDeviceNamesAndIndices(t *testing.T) {
	found, missing := Devices()
	drivers := len(missing)
	for _, info := range found {
		if info.Index == 0 {
			drivers++
		}
		if info.Name == "" || info.SharedBytes < 16<<10 || info.Units < 1 || info.MaxThreads < 1 || info.MaxBuffer < 1 {
			t.Errorf("implausible device %+v", info)
		}
		t.Logf("%+v", info)
	}
	if drivers != len(Drivers()) {
		t.Errorf("found %v and missing %v do not account for each driver once", found, missing)
	}
	for _, name := range Drivers() {
		if _, err := OpenDevice(name, 99); !errors.Is(err, ErrNoDevice) || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("device 99 of %s gave %v", name, err)
		}
	}
	if _, err := OpenDevice("vulkan", 0); err == nil || !strings.Contains(err.Error(), "metal, cuda and opencl") {
		t.Errorf("an unknown driver gave %v", err)
	}
}
