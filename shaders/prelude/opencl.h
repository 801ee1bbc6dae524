// The portable dialect in OpenCL C 1.2.
typedef char i8;
typedef uchar u8;
typedef short i16;
typedef ushort u16;
typedef long i64;
typedef ulong u64;

#define DEVICE __global
#define SHARED __local
#define THREAD __private
#define CONSTANT __constant

#define FN static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define DENSE_KERNEL(groups) KERNEL
#define IN(T, name, index) __global const T *restrict name
#define OUT(T, name, index) __global T *restrict name
#define INOUT(T, name, index) __global T *name
#define PARAMS(T, name, index) const T name

#define LOCAL_ID ((uint)get_local_id(0))
#define GROUP_ID ((uint)get_group_id(0))
#define GROUPS ((uint)get_num_groups(0))
#define GLOBAL_ID ((u64)get_global_id(0))

#define SHARED_ARRAY(T, name, count) __local T name[count] __attribute__((aligned(16)))
#define SHARED_POOL(T, name) SHARED_ARRAY(T, name, SHARED_BYTES / sizeof(T))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define DEVICE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define make_float2(x, y) ((float2)((float)(x), (float)(y)))
#define make_float4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
