// The fold kernel combines the spectra that share a row, a few dozen into one.
// Repeated, it makes a tree, whose rounding error grows only with its depth.

#include "power_pool.h"

#define STRANDS 8 // running sums in a thread, so that as many loads are in flight

typedef struct {
  uint rows, channels;
  uint shares_in, shares_out; // spectra of each row and channel
  uint bins_in, bins_out;
  uint maximum;
  uint mirror; // the spectra are of pairs of real segments, and each bin takes its mirror image too
} FoldParams;

KERNEL fold(OUT(float, dst, 0), IN(float, src, 1), PARAMS(FoldParams, p, 2)) {
  uint id = (uint)GLOBAL_ID, bin = id % p.bins_out, spectrum = id / p.bins_out;
  uint channel = spectrum % p.channels, share = spectrum / p.channels % p.shares_out, row = spectrum / p.channels / p.shares_out;
  if (row >= p.rows) return;

  uint image = p.mirror && bin > 0 ? p.bins_in - bin : bin;
  float strands[STRANDS], total = 0.0f;
  UNROLL for (int i = 0; i < STRANDS; i++) strands[i] = 0.0f;
  for (uint first = share; first < p.shares_in; first += STRANDS * p.shares_out) {
    UNROLL for (int i = 0; i < STRANDS; i++) {
      uint s = first + i * p.shares_out;
      DEVICE const float *in = src + (((u64)row * p.shares_in + (s < p.shares_in ? s : first)) * p.channels + channel) * p.bins_in;
      float power = 0.5f * in[bin] + 0.5f * in[image];
      strands[i] = pooled(strands[i], s < p.shares_in ? power : 0.0f, p.maximum);
    }
  }
  UNROLL for (int i = 0; i < STRANDS; i++) total = pooled(total, strands[i], p.maximum);
  dst[id] = total;
}
