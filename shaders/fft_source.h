// Sources: read_point makes point i of a transform from what lies in device memory.
// The host picks one with SOURCE; package recipe describes them.

#include "fft_tile.h"

#define FROM_COMPLEX 1
#define FROM_REAL 2
#define FROM_HERMITIAN 3
#define FROM_TANGLED 4
#define FROM_CHIRP 5
#define FROM_IQ 6
#define FROM_SEGMENT 7
#define FROM_PAIR 8
#define FROM_HALVES 9
#define FROM_SAMPLES (SOURCE >= FROM_IQ)

// ENCODING is a signal.Encoding.
#define UINT8_SAMPLES 1
#define INT8_SAMPLES 2
#define INT16_SAMPLES 3
#define INT24_SAMPLES 4
#define INT32_SAMPLES 5
#define FLOAT32_SAMPLES 6

#if !FROM_SAMPLES && SOURCE != FROM_REAL
typedef float2 Stored;
#elif !FROM_SAMPLES || ENCODING == FLOAT32_SAMPLES
typedef float Stored;
#elif ENCODING == INT32_SAMPLES
typedef int Stored;
#elif ENCODING == INT16_SAMPLES
typedef i16 Stored;
#elif ENCODING == INT8_SAMPLES
typedef i8 Stored;
#else
typedef u8 Stored;
#endif

// Launch holds the arguments of the fft and power kernels.
typedef struct {
  uint lines;                // in the whole launch
  uint src_first, dst_first; // transforms to skip in each buffer
  float sign;                // -1 conjugates the input
  float scale_re, scale_im;  // of the output
  float zero_high, zero_low; // their sum is the stored number that stands for 0
  uint segments;             // in the samples
  uint units;                // transforms of each channel: a segment each, or a pair
  uint row_units;            // units that make a row
  uint shares;               // transforms of each channel that run side by side, sharing a row
} Launch;

// An Input is what one transform reads.
typedef struct {
  DEVICE const Stored *data;
  DEVICE const float *window;
  DEVICE const float2 *tables;
  float sign, zero_high, zero_low;
  bool paired; // false where the samples end between the segments of a pair
} Input;

#if FROM_SAMPLES
#define PARTS (SOURCE == FROM_IQ ? 2 : 1)
#define NUMBER_SIZE (ENCODING == INT24_SAMPLES ? 3 : 1)
#define FRAME_SIZE (CHANNELS * PARTS * NUMBER_SIZE)

// read_sample returns one part of the sample in frame first+offset, less the format's zero.
FN float read_sample(Input in, int first, int offset, int part) {
  DEVICE const Stored *p = in.data + (i64)first * FRAME_SIZE + ((i64)offset * FRAME_SIZE + part * NUMBER_SIZE);
#if ENCODING == INT32_SAMPLES && OFFSET
  // Both pieces are exact in a float, so a small signal on a large zero survives.
  return ((float)(p[0] & ~255) - in.zero_high) + ((float)(p[0] & 255) - in.zero_low);
#else
  float x = ENCODING == INT24_SAMPLES ? (float)(p[0] + 256 * p[1] + 65536 * (i8)p[2]) : (float)p[0];
  return OFFSET ? x - in.zero_high - in.zero_low : x;
#endif
}
#endif

// open_input finds transform t. Those of samples run over channels first, then units.
FN Input open_input(DEVICE const Stored *src, DEVICE const float *window, DEVICE const float2 *tables, Launch launch, uint t) {
  Input in;
  in.window = window;
  in.tables = tables;
  in.sign = launch.sign;
  in.zero_high = launch.zero_high;
  in.zero_low = launch.zero_low;
#if FROM_SAMPLES
  uint segment = t / CHANNELS * (SOURCE == FROM_PAIR ? 2 : 1);
  in.data = src + ((u64)segment * HOP * CHANNELS + t % CHANNELS) * (PARTS * NUMBER_SIZE);
  in.paired = segment + 1 < launch.segments;
#else
  in.data = src + (u64)(launch.src_first + t) * IN_PITCH;
  in.paired = false;
#endif
  return in;
}

// read_point returns point first+offset. The offset is a constant, and is added to each
// address last, so that it becomes part of the load and takes no register.
FN float2 read_point(Input in, int first, int offset) {
  int i = first + offset;
  (void)i;
#if SOURCE == FROM_COMPLEX
  float2 a = (in.data + first)[offset];
  return make_float2(a.x, a.y * in.sign);
#elif SOURCE == FROM_REAL
  return make_float2((in.data + first)[offset], 0.0f);
#elif SOURCE == FROM_HERMITIAN
  // This and the next serve inverses, so they give the conjugate.
  bool stored = i <= TRANSFORM / 2;
  float2 a = in.data[stored ? i : TRANSFORM - i];
  return make_float2(a.x, i == 0 ? 0.0f : stored ? -a.y : a.y);
#elif SOURCE == FROM_TANGLED
  float2 a = in.data[i], mirror = in.data[TRANSFORM - i];
  if (i == 0) a.y = mirror.y = 0.0f;
  return untangled(conjugate(a), conjugate(mirror), in.tables[UNTANGLE_TABLE + i]);
#elif SOURCE == FROM_CHIRP
  int distance = i < INPUTS - i ? i : INPUTS - i;
  return distance < TRANSFORM ? conjugate(in.tables[CHIRP_TABLE + distance]) : make_float2(0.0f, 0.0f);
#elif SOURCE == FROM_IQ && ENCODING == FLOAT32_SAMPLES && !OFFSET
  return ((DEVICE const float2 *)in.data + (i64)first * CHANNELS)[(i64)offset * CHANNELS] * (in.window + first)[offset];
#elif SOURCE == FROM_IQ
  return make_float2(read_sample(in, first, offset, 0), read_sample(in, first, offset, 1)) * (in.window + first)[offset];
#elif SOURCE == FROM_SEGMENT
  return make_float2(read_sample(in, first, offset, 0) * (in.window + first)[offset], 0.0f);
#elif SOURCE == FROM_PAIR
  float next = in.paired ? read_sample(in, first, offset + HOP, 0) : 0.0f;
  return make_float2(read_sample(in, first, offset, 0), next) * (in.window + first)[offset];
#elif ENCODING == FLOAT32_SAMPLES && CHANNELS == 1 && HOP % 2 == 0 && WINDOW % 2 == 0 && !OFFSET
  // Halves, in the usual case that one load can fetch.
  return ((DEVICE const float2 *)in.data + first)[offset] * ((DEVICE const float2 *)in.window + first)[offset];
#else
  // Halves. The host pads an odd window with a 0.
  int odd = WINDOW % 2 && 2 * i + 1 == WINDOW ? 0 : 1;
  float2 both = make_float2(read_sample(in, 2 * first, 2 * offset, 0), read_sample(in, 2 * first, 2 * offset + odd, 0));
  return both * ((DEVICE const float2 *)in.window + first)[offset];
#endif
}
