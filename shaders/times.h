// The product of two complex numbers: b, turned by w's angle if w has length 1.
FN float2 times(float2 w, float2 b) {
  return make_float2(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
}
