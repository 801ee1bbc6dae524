// The tensor engine's indexed copy, between narrow[o, i] and wide[o, indices[o, i], i].

typedef struct {
  uint scatter;
  uint count, length, inner;
  uint ignore;
  uint wide_offset, narrow_offset, index_offset;
  uint outer_stride, stride, inner_stride;  // of wide; negative ones wrap
} PickParams;

// A thread has one index. If that is out of range, it raises the flag in outside.
KERNEL tensor_pick(INOUT(uint, wide, 0), INOUT(uint, narrow, 1), INOUT(uint, indices, 2), OUT(uint, outside, 3),
                   PARAMS(PickParams, p, 4)) {
  if (GLOBAL_ID >= p.count) return;
  uint i = (uint)GLOBAL_ID, index = indices[p.index_offset + i];
  uint at = p.wide_offset + i / p.inner * p.outer_stride + index * p.stride + i % p.inner * p.inner_stride;
  if (index == p.ignore) {
    if (p.scatter == 0u) narrow[p.narrow_offset + i] = 0u;
  } else if (index >= p.length) {
    outside[0] = 1u;
  } else if (p.scatter != 0u) {
    wide[at] = narrow[p.narrow_offset + i];
  } else {
    narrow[p.narrow_offset + i] = wide[at];
  }
}
