// The portable dialect in the Metal Shading Language.
#include <metal_stdlib>
using namespace metal;

typedef char i8;
typedef uchar u8;
typedef short i16;
typedef ushort u16;
typedef long i64;
typedef ulong u64;

#define DEVICE device
#define SHARED threadgroup
#define THREAD thread
#define CONSTANT constant

#define FN static inline __attribute__((always_inline))
#define KERNEL [[max_total_threads_per_threadgroup(THREADS)]] kernel void
#define DENSE_KERNEL(groups) KERNEL
#define IN(T, name, index) device const T *name [[buffer(index)]]
#define OUT(T, name, index) device T *name [[buffer(index)]]
#define INOUT(T, name, index) device T *name [[buffer(index)]]
#define PARAMS(T, name, index) constant T &name [[buffer(index)]], \
    uint LOCAL_ID [[thread_position_in_threadgroup]],              \
    uint GROUP_ID [[threadgroup_position_in_grid]],                \
    uint GROUPS [[threadgroups_per_grid]]
#define GLOBAL_ID ((u64)GROUP_ID * THREADS + LOCAL_ID)

#define SHARED_ARRAY(T, name, count) alignas(16) threadgroup T name[count]
#define SHARED_POOL(T, name) SHARED_ARRAY(T, name, SHARED_BYTES / sizeof(T))
#define BARRIER() threadgroup_barrier(mem_flags::mem_threadgroup)
#define DEVICE_BARRIER() threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device)
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable)")

#define make_float2(x, y) (float2{(float)(x), (float)(y)})
#define make_float4(x, y, z, w) (float4{(float)(x), (float)(y), (float)(z), (float)(w)})
#define as_float(x) as_type<float>(x)
#define as_int(x) as_type<int>(x)
#define as_uint(x) as_type<uint>(x)
#define mul_hi(a, b) mulhi(a, b)

// These stay accurate even in a library that was built with fast math.
#define sin(x) precise::sin(x)
#define cos(x) precise::cos(x)
#define tan(x) precise::tan(x)
#define exp(x) precise::exp(x)
#define log(x) precise::log(x)
#define tanh(x) precise::tanh(x)
#define sqrt(x) precise::sqrt(x)

// Metal has no hypot. Dividing by the larger side keeps the squares in range.
FN float portable_hypot(float a, float b) {
  if (isinf(a) || isinf(b)) return INFINITY;
  float large = fmax(fabs(a), fabs(b)), small = fmin(fabs(a), fabs(b));
  if (isnan(a) || isnan(b) || large == 0.0f) return fabs(a) + fabs(b);
  float ratio = small / large;
  return large * sqrt(fma(ratio, ratio, 1.0f));
}
#define hypot(a, b) portable_hypot(a, b)
