// A check of the driver itself: it goes wrong unless buffers, parameters, ids,
// threadgroup memory, barriers and precise mathematics all work.

typedef struct {
  uint count;
  float scale;
} ProbeParams;

// Each group reverses its values, and writes (cos, sin) of scale times each.
KERNEL probe(IN(float, angles, 0), OUT(float2, points, 1), PARAMS(ProbeParams, p, 2)) {
  SHARED_POOL(float, staged);
  u64 i = GLOBAL_ID;
  staged[LOCAL_ID] = i < p.count ? angles[i] : 0.0f;
  BARRIER();
  float angle = p.scale * staged[THREADS - 1 - LOCAL_ID];
  if (i < p.count) points[i] = make_float2(cos(angle), sin(angle));
}
