// The direct sum X[k] = Σ x[j]·exp(-2πi·jk/n), with one thread per bin k.
// With TABLE set, the n roots of unity come from a table; without it, each term
// costs a sine and a cosine.
#include "times.h"

// One launch adds the terms from first to last-1, so that the host can cut a long
// sum into launches that no watchdog objects to.
typedef struct {
  uint n, first, last;
} DftParams;

// exp(-2πi·m/n) for m below n. The angle stays within ±π, where float32 is finest.
FN float2 root_of_unity(uint m, uint n) {
  float turns = (float)(2 * m > n ? (int)m - (int)n : (int)m) / (float)n;
  float angle = -6.283185307f * turns;
  return make_float2(cos(angle), sin(angle));
}

KERNEL dft(IN(float2, x, 0), IN(float2, roots, 1), INOUT(float2, sums, 2), INOUT(float2, errors, 3),
           PARAMS(DftParams, p, 4)) {
  uint k = (uint)GLOBAL_ID;
  if (k >= p.n) return;
  float2 sum = make_float2(0, 0), error = sum;
  if (p.first > 0) {
    sum = sums[k];
    error = errors[k];
  }
  // m is j·k modulo n. As an integer it is exact; as an angle it would not be.
  uint m = (uint)((u64)p.first * k % p.n);
  for (uint j = p.first; j < p.last; j++) {
#if TABLE
    float2 w = roots[m];
#else
    float2 w = root_of_unity(m, p.n);
#endif
    // Kahan's sum: each addition takes back what the one before it rounded on.
    // A plain sum's error would grow as √n, and pass 1e-6 within a few thousand terms.
    float2 term = times(w, x[j]) - error;
    float2 next = sum + term;
    error = (next - sum) - term;
    sum = next;
    m = m + k < p.n ? m + k : m + k - p.n;
  }
  sums[k] = sum;
  errors[k] = error;
}
