// The kernels that the lessons show, written to be read and not to be fast.
// Their bodies appear on screen without the lines that name WROTE, so a line
// keeps within 40 columns and a body within 15 lines.
#include "times.h"

typedef struct {
  uint count; // values in all
  uint n;     // values in one transform; several may lie end to end
  uint span;  // the distance between the two values of a butterfly
} StageParams;

// With TRACE set, a thread signs each value that it writes with its number, its
// group, and the places that it read.
#if TRACE
#define WROTE(at, first, second) sign_value(trace + 4 * (at), (uint)GLOBAL_ID, GROUP_ID, first, second)
#else
#define WROTE(at, first, second) (void)0
#endif

FN void sign_value(DEVICE uint *entry, uint writer, uint group, uint first, uint second) {
  entry[0] = writer;
  entry[1] = group;
  entry[2] = first;
  entry[3] = second;
}

KERNEL vector_add(IN(float, a, 0), IN(float, b, 1), OUT(float, c, 2), OUT(uint, trace, 3),
                  PARAMS(StageParams, p, 4)) {
  uint i = (uint)GLOBAL_ID;
  if (i >= p.count) return;
  c[i] = a[i] + b[i];
  WROTE(i, i, i);
}

KERNEL sigmoid_each(IN(float, x, 0), OUT(float, y, 1), OUT(uint, trace, 2), PARAMS(StageParams, p, 3)) {
  uint i = (uint)GLOBAL_ID;
  if (i >= p.count) return;
  // 1/(1+exp(-x)), without overflow
  float e = exp(-fabs(x[i]));
  float top = x[i] < 0 ? e : 1.0f;
  y[i] = top / (1.0f + e);
  WROTE(i, i, i);
}

// i with its last log2(n) bits in reverse order.
FN uint bits_reversed(uint i, uint n) {
  uint reversed = 0;
  for (uint bit = 1; bit < n; bit *= 2) reversed = 2 * reversed + ((i & bit) != 0 ? 1 : 0);
  return i - i % n + reversed;
}

KERNEL bit_reverse(IN(float2, x, 0), OUT(float2, data, 1), OUT(uint, trace, 2), PARAMS(StageParams, p, 3)) {
  uint i = (uint)GLOBAL_ID;
  if (i >= p.count) return;
  uint from = bits_reversed(i, p.n);
  data[i] = x[from];
  WROTE(i, from, from);
}

// The factor exp(-2πi·k/(2·span)), from the table of n roots of unity.
#define TWIDDLE(k, span) roots[(k) * (p.n / (2 * (span)))]

// One stage, with a thread for each butterfly.
KERNEL butterfly(INOUT(float2, data, 0), IN(float2, roots, 1), OUT(uint, trace, 2), PARAMS(StageParams, p, 3)) {
  uint t = (uint)GLOBAL_ID;
  if (t >= p.count / 2) return;
  uint k = t % p.span;
  uint top = 2 * t - k;
  uint low = top + p.span;
  float2 w = TWIDDLE(k, p.span);
  float2 a = data[top];
  float2 wb = times(w, data[low]);
  data[top] = a + wb;
  data[low] = a - wb;
  WROTE(top, top, low);
  WROTE(low, top, low);
}

// A group's threads copy up to n values together, but none past the end of the data.
#define COPY(to, from, n)                          \
  for (uint i = LOCAL_ID; i < (n); i += THREADS) { \
    uint at = GROUP_ID * (n) + i;                  \
    if (at < p.count) to = from;                   \
  }
#define LOAD(tile, data, n) COPY(tile[i], data[at], n)
#define STORE(data, tile, n) COPY(data[at], tile[i], n)

// The stages up to p.span, which is at most THREADS, in one launch: a group's
// butterflies need only that group's values.
KERNEL butterflies_shared(INOUT(float2, data, 0), IN(float2, roots, 1), OUT(uint, trace, 2),
                          PARAMS(StageParams, p, 3)) {
  SHARED_ARRAY(float2, tile, 2 * THREADS);
  LOAD(tile, data, 2 * THREADS);
  BARRIER();
  for (uint s = 1; s <= p.span; s *= 2) {
    uint k = LOCAL_ID % s;
    uint top = 2 * LOCAL_ID - k;
    float2 w = TWIDDLE(k, s);
    float2 a = tile[top];
    float2 wb = times(w, tile[top + s]);
    tile[top] = a + wb;
    tile[top + s] = a - wb;
    uint at = 2 * THREADS * GROUP_ID + top; // for WROTE
    if (s == p.span && at < p.count) WROTE(at, at, at + s), WROTE(at + s, at, at + s);
    BARRIER();
  }
  STORE(data, tile, 2 * THREADS);
}

#define FRAME 1024

// One stage of Stockham's FFT. It writes to a second array, in an order that
// leaves the last stage's results sorted, so no bit reversal is needed.
FN void stockham_stage(SHARED float2 *to, SHARED const float2 *from, DEVICE const float2 *roots, uint span,
                       uint first) {
  for (uint t = first; t < FRAME / 2; t += THREADS) {
    uint k = t % span;
    float2 a = from[t];
    float2 wb = times(roots[k * (FRAME / 2 / span)], from[t + FRAME / 2]);
    to[2 * t - k] = a + wb;
    to[2 * t - k + span] = a - wb;
  }
}

// A whole transform of FRAME values for each group, in threadgroup memory.
// FRAME is a power of 4, so the stages come in pairs: there and back.
KERNEL stockham_shared(IN(float2, x, 0), OUT(float2, data, 1), IN(float2, roots, 2), PARAMS(StageParams, p, 3)) {
  SHARED_ARRAY(float2, a, FRAME);
  SHARED_ARRAY(float2, b, FRAME);
  uint t = LOCAL_ID;
  LOAD(a, x, FRAME);
  BARRIER();
  for (uint s = 1; s < FRAME; s *= 4) {
    stockham_stage(b, a, roots, s, t);
    BARRIER();
    stockham_stage(a, b, roots, 2*s, t);
    BARRIER();
  }
  STORE(data, a, FRAME);
}

// Adds up the power of every p.span-th value. The host adds the few rows that remain.
KERNEL sum_power(IN(float2, data, 0), OUT(float, power, 1), PARAMS(StageParams, p, 2)) {
  uint i = (uint)GLOBAL_ID;
  if (i >= p.span) return;
  float sum = 0.0f;
  for (uint j = i; j < p.count; j += p.span) sum += data[j].x * data[j].x + data[j].y * data[j].y;
  power[i] = sum;
}
