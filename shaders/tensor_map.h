// The tensor engine's strided map: any chain of element-wise steps, such as the
// sigmoid or the magnitude, in one pass. The chain is a parameter, so a new one
// needs no compiling, and all threads take the same branches through it.
//
// A thread has QUADS quads, each up to four neighbours on the last axis.
#define VALUES (4 * QUADS)
#include "tensor_steps.h"

// An axis's length, with the constants that divide by it in one multiplication.
typedef struct {
  uint length, multiplier, shift;
} MapAxis;

typedef struct {
  uint whole;  // int32, not float32
  uint offset;
  uint strides[MAX_RANK];  // from the last axis back; negative ones wrap
} MapOperand;

typedef struct {
  uint op;
  uint operand;  // the input that holds y, from 1 up, or 0 for value
  uint value;
} MapStep;

typedef struct {
  uint rank, quads, columns, steps;
  MapAxis axes[MAX_RANK];  // from the last back; the last one counts quads
  MapOperand operands[5];  // the destination, then the inputs
  MapStep program[MAX_STEPS];
} MapParams;

FN uint axis_quotient(uint n, uint multiplier, uint shift) { return (mul_hi(n, multiplier) + n) >> shift; }

FN void load_quad(THREAD uint *v, DEVICE const uint *from, uint at, uint stride, uint count) {
  if (count == 4u && stride == 1u && at % 4u == 0u) {
    uint4 quad = *(DEVICE const uint4 *)(from + at);
    v[0] = quad.x, v[1] = quad.y, v[2] = quad.z, v[3] = quad.w;
  } else {
    UNROLL for (uint i = 0; i < 4u; i++) v[i] = i < count ? from[at + i * stride] : 0u;
  }
}

FN void store_quad(DEVICE uint *to, uint at, uint stride, uint count, THREAD const uint *v) {
  if (count == 4u && stride == 1u && at % 4u == 0u) {
    uint4 quad;
    quad.x = v[0], quad.y = v[1], quad.z = v[2], quad.w = v[3];
    *(DEVICE uint4 *)(to + at) = quad;
  } else {
    UNROLL for (uint i = 0; i < 4u; i++) if (i < count) to[at + i * stride] = v[i];
  }
}

#define EACH_QUAD UNROLL for (int q = 0; q < QUADS; q++)

// Sets at[q] to where each quad starts in an operand. It is a macro because the
// parameters cannot be passed on without a copy.
#define LOCATE(n)                                                                       \
  EACH_QUAD at[q] = p.operands[n].offset + column[q] * p.operands[n].strides[0];        \
  if (p.rank > 1u) {                                                                    \
    uint rest[QUADS];                                                                   \
    EACH_QUAD rest[q] = row[q];                                                         \
    NO_UNROLL for (uint axis = 1; axis < p.rank; axis++) EACH_QUAD {                    \
      uint outer = axis_quotient(rest[q], p.axes[axis].multiplier, p.axes[axis].shift); \
      at[q] += (rest[q] - outer * p.axes[axis].length) * p.operands[n].strides[axis];   \
      rest[q] = outer;                                                                  \
    }                                                                                   \
  }

KERNEL tensor_map(INOUT(uint, dst, 0), INOUT(uint, in1, 1), INOUT(uint, in2, 2), INOUT(uint, in3, 3),
                  INOUT(uint, in4, 4), PARAMS(MapParams, p, 5)) {
  uint row[QUADS], column[QUADS], count[QUADS], at[QUADS];
  EACH_QUAD {
    uint quad = (GROUP_ID * QUADS + q) * THREADS + LOCAL_ID;
    row[q] = axis_quotient(quad, p.axes[0].multiplier, p.axes[0].shift);
    column[q] = 4u * (quad - row[q] * p.axes[0].length);
    count[q] = quad < p.quads ? min(p.columns - column[q], 4u) : 0u;
  }

  bool whole = p.operands[0].whole != 0u;
  uint xs[VALUES], ys[VALUES];
  EACH_VALUE xs[i] = 0u;
  NO_UNROLL for (uint s = 0; s < p.steps; s++) {
    uint n = p.program[s].operand;
    if (n == 0u) {
      EACH_VALUE ys[i] = p.program[s].value;
    } else {
      DEVICE const uint *from = n == 1u ? in1 : n == 2u ? in2 : n == 3u ? in3 : in4;
      LOCATE(n)
      EACH_QUAD load_quad(ys + 4 * q, from, at[q], p.operands[n].strides[0], count[q]);
      if (p.operands[n].whole != p.operands[0].whole) convert_values(ys, whole);
    }
    run_step(p.program[s].op, whole, xs, ys);
  }
  LOCATE(0)
  EACH_QUAD store_quad(dst, at[q], p.operands[0].strides[0], count[q], xs + 4 * q);
}
