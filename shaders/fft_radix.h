// Butterflies: dftN(v) replaces N points in registers by their forward transform.
// The host names the radices that a kernel needs in BUTTERFLIES, each with its
// table of roots. Every index below is a constant once the loops are unrolled.

#include "times.h"

FN float power_of(float2 a) { return a.x * a.x + a.y * a.y; }
FN float2 conjugate(float2 a) { return make_float2(a.x, -a.y); }

// rotated multiplies a by the constant exp(-2 pi i k/n) = c + i s. The larger part is
// left as a factor, which then fuses with the additions that follow.
FN float2 rotated(float2 a, int k, int n, float c, float s) {
  if (k == 0) return a;
  if (4 * k == n) return make_float2(a.y, -a.x);
  if (2 * k == n) return make_float2(-a.x, -a.y);
  if (c * c >= s * s) return make_float2(a.x - a.y * (s / c), a.y + a.x * (s / c)) * c;
  return make_float2(a.x * (c / s) - a.y, a.y * (c / s) + a.x) * s;
}

// unit_root returns exp(-2 pi i k/n) for 0 <= k < n <= 2^28, to about one rounding.
// Whole quarter turns come off in integers, and Taylor's series does the rest.
FN float2 unit_root(int k, int n) {
  int quarters = (int)((float)k * (4.0f / (float)n) + 0.5f);
  float x = (float)(4 * k - quarters * n) * (1.57079632679f / (float)n), xx = x * x;
  float s = x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880))));
  float c = 1 + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320 + xx * (-1.0f / 3628800)))));
  float2 w = (quarters & 1) ? make_float2(-s, -c) : make_float2(c, -s);
  return (quarters & 2) ? make_float2(-w.x, -w.y) : w;
}

FN void dft1(THREAD float2 *v) { (void)v; }

FN void dft2(THREAD float2 *v) {
  float2 first = v[0];
  v[0] = first + v[1];
  v[1] = first - v[1];
}

// An odd prime. Points j and n-j meet roots that are each other's conjugates, so
// their sum takes the cosines and their difference the sines.
#define PRIME(n) \
  FN void dft##n(THREAD float2 *v) { \
    float2 first = v[0], sums[n / 2 + 1], differences[n / 2 + 1]; \
    UNROLL for (int j = 1; j <= n / 2; j++) { \
      sums[j] = v[j] + v[n - j]; \
      differences[j] = v[j] - v[n - j]; \
      v[0] = v[0] + sums[j]; \
    } \
    UNROLL for (int k = 1; k <= n / 2; k++) { \
      float2 even = first, odd = differences[1] * roots##n[2 * k + 1]; \
      UNROLL for (int j = 1; j <= n / 2; j++) { \
        even = even + sums[j] * roots##n[j * k % n * 2]; \
        if (j > 1) odd = odd + differences[j] * roots##n[j * k % n * 2 + 1]; \
      } \
      v[k] = make_float2(even.x - odd.y, even.y + odd.x); \
      v[n - k] = make_float2(even.x + odd.y, even.y - odd.x); \
    } \
  }

// n = a*b, as b transforms of a points and then a transforms of b points: Cooley and
// Tukey's way, or Good and Thomas's, with no twiddles, when a and b are coprime.
#define COMPOSITE(n, a, b, coprime) \
  FN void dft##n(THREAD float2 *v) { \
    float2 x[a], y[n]; \
    UNROLL for (int i = 0; i < b; i++) { \
      UNROLL for (int j = 0; j < a; j++) x[j] = v[(j * b + i * (coprime ? a : 1)) % n]; \
      dft##a(x); \
      UNROLL for (int k = 0; k < a; k++) { \
        int turn = coprime ? 0 : i * k; \
        y[k * b + i] = rotated(x[k], turn, n, roots##n[2 * turn], roots##n[2 * turn + 1]); \
      } \
    } \
    UNROLL for (int k = 0; k < a; k++) dft##b(y + k * b); \
    UNROLL for (int k = 0; k < n; k++) v[k] = y[k % a * b + (coprime ? k % b : k / a)]; \
  }

BUTTERFLIES
