// The portable dialect in CUDA C++, as NVRTC compiles it.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef unsigned int uint;
typedef long long i64;
typedef unsigned long long u64;

#define DEVICE
#define SHARED
#define THREAD
#define CONSTANT static __device__ const

#define FN static __device__ __forceinline__
#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS)
#define DENSE_KERNEL(groups) extern "C" __global__ void __launch_bounds__(THREADS, groups)
#define IN(T, name, index) const T *__restrict__ name
#define OUT(T, name, index) T *__restrict__ name
#define INOUT(T, name, index) T *name
#define PARAMS(T, name, index) const T name

#define LOCAL_ID threadIdx.x
#define GROUP_ID blockIdx.x
#define GROUPS gridDim.x
#define GLOBAL_ID ((u64)GROUP_ID * THREADS + LOCAL_ID)

// Static shared memory ends at 48 KiB, so the pool is dynamic.
extern __shared__ float4 shared_pool[];
#define SHARED_ARRAY(T, name, count) __shared__ __align__(16) T name[count]
#define SHARED_POOL(T, name) T *const name = (T *)shared_pool
#define BARRIER() __syncthreads()
#define DEVICE_BARRIER() __syncthreads()
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define mul_hi(a, b) __umulhi(a, b)
FN float as_float(uint x) { return __uint_as_float(x); }
FN float as_float(int x) { return __int_as_float(x); }
FN int as_int(float x) { return __float_as_int(x); }
FN int as_int(uint x) { return (int)x; }
FN uint as_uint(float x) { return __float_as_uint(x); }
FN uint as_uint(int x) { return (uint)x; }

// CUDA's vectors have no arithmetic of their own.
#define VECTOR_OPERATOR(op)                                                                     \
  FN float2 operator op(float2 a, float2 b) { return make_float2(a.x op b.x, a.y op b.y); }     \
  FN float2 operator op(float2 a, float b) { return a op make_float2(b, b); }                   \
  FN float2 operator op(float a, float2 b) { return make_float2(a, a) op b; }                   \
  FN float4 operator op(float4 a, float4 b) {                                                   \
    return make_float4(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w);                         \
  }                                                                                             \
  FN float4 operator op(float4 a, float b) { return a op make_float4(b, b, b, b); }             \
  FN float4 operator op(float a, float4 b) { return make_float4(a, a, a, a) op b; }             \
  template <class T> FN void operator op##=(float2 &a, T b) { a = a op b; }                     \
  template <class T> FN void operator op##=(float4 &a, T b) { a = a op b; }
VECTOR_OPERATOR(+)
VECTOR_OPERATOR(-)
VECTOR_OPERATOR(*)
VECTOR_OPERATOR(/)
FN float2 operator-(float2 a) { return make_float2(-a.x, -a.y); }
FN float4 operator-(float4 a) { return make_float4(-a.x, -a.y, -a.z, -a.w); }
