// The element-wise functions of the tensor engine. The host defines OP_NAME as
// the number of each one. Values travel as 32-bit words, whatever their type.

// Rounds toward zero. The languages disagree on NaN and on values out of range.
FN int saturated_int(float x) {
  if (x >= 2147483648.0f) return 2147483647;
  if (x <= -2147483648.0f) return -2147483647 - 1;
  return x == x ? (int)x : 0;
}

// exp(-|x|) cannot overflow, and keeps the precision of results near 0.
FN float stable_sigmoid(float x) {
  float e = exp(-fabs(x));
  return (x >= 0.0f ? 1.0f : e) / (1.0f + e);
}

// Gives 0 for a zero divisor, and wraps where the quotient is too large.
FN uint whole_quotient(uint x, uint y) {
  if (y == 0u) return 0u;
  return y == 0xffffffffu ? 0u - x : as_uint(as_int(x) / as_int(y));
}

// A case applies its formula to all of a thread's values, which spreads the cost of choosing it.
#define EACH_VALUE UNROLL for (int i = 0; i < VALUES; i++)
#define REAL_CASE(op, formula)                      \
  case op:                                          \
    EACH_VALUE {                                    \
      float x = as_float(xs[i]), y = as_float(ys[i]); \
      (void)x, (void)y;                             \
      xs[i] = as_uint((float)(formula));            \
    }                                               \
    break;
#define WHOLE_CASE(op, formula)  \
  case op:                       \
    EACH_VALUE {                 \
      uint x = xs[i], y = ys[i]; \
      (void)x, (void)y;          \
      xs[i] = (formula);         \
    }                            \
    return true;

#define DECIBELS_PER_NEPER 8.68588963806503655f

FN void real_step(uint op, THREAD uint *xs, THREAD const uint *ys) {
  switch (op) {
    REAL_CASE(OP_NEG, -x)
    REAL_CASE(OP_ABS, fabs(x))
    REAL_CASE(OP_SQUARE, x * x)
    REAL_CASE(OP_RELU, x > 0.0f ? x : 0.0f)
    REAL_CASE(OP_HEAVISIDE, x > 0.0f ? 1.0f : 0.0f)
    REAL_CASE(OP_SQRT, sqrt(x))
    REAL_CASE(OP_EXP, exp(x))
    REAL_CASE(OP_LOG, log(x))
    REAL_CASE(OP_SIN, sin(x))
    REAL_CASE(OP_COS, cos(x))
    REAL_CASE(OP_TAN, tan(x))
    REAL_CASE(OP_SINH, sinh(x))
    REAL_CASE(OP_COSH, cosh(x))
    REAL_CASE(OP_TANH, tanh(x))
    REAL_CASE(OP_SIGMOID, stable_sigmoid(x))
    REAL_CASE(OP_DB, DECIBELS_PER_NEPER * log(fabs(x)))
    REAL_CASE(OP_POWERDB, 0.5f * DECIBELS_PER_NEPER * log(x))
    REAL_CASE(OP_ADD, x + y)
    REAL_CASE(OP_SUB, x - y)
    REAL_CASE(OP_MUL, x * y)
    REAL_CASE(OP_DIV, x / y)
    REAL_CASE(OP_RSUB, y - x)
    REAL_CASE(OP_RDIV, y / x)
    REAL_CASE(OP_MAX, x >= y ? x : y)
    REAL_CASE(OP_MIN, x <= y ? x : y)
    REAL_CASE(OP_HYPOT, hypot(x, y))
    REAL_CASE(OP_BELOW, x >= y ? 0.0f : 1.0f)
    REAL_CASE(OP_ABOVE, x <= y ? 0.0f : 1.0f)
    REAL_CASE(OP_WHERE, y != 0.0f ? x : 0.0f)
    REAL_CASE(OP_UNLESS, y == 0.0f ? x : 0.0f)
  }
}

// Returns false for a function that int32 values go through as floats.
// The arithmetic is unsigned, where wrapping is defined.
FN bool whole_step(uint op, THREAD uint *xs, THREAD const uint *ys) {
  switch (op) {
    WHOLE_CASE(OP_NEG, 0u - x)
    WHOLE_CASE(OP_ABS, as_int(x) < 0 ? 0u - x : x)
    WHOLE_CASE(OP_SQUARE, x * x)
    WHOLE_CASE(OP_RELU, as_int(x) > 0 ? x : 0u)
    WHOLE_CASE(OP_HEAVISIDE, as_int(x) > 0 ? 1u : 0u)
    WHOLE_CASE(OP_ADD, x + y)
    WHOLE_CASE(OP_SUB, x - y)
    WHOLE_CASE(OP_MUL, x * y)
    WHOLE_CASE(OP_DIV, whole_quotient(x, y))
    WHOLE_CASE(OP_RSUB, y - x)
    WHOLE_CASE(OP_RDIV, whole_quotient(y, x))
    WHOLE_CASE(OP_MAX, as_int(x) >= as_int(y) ? x : y)
    WHOLE_CASE(OP_MIN, as_int(x) <= as_int(y) ? x : y)
    WHOLE_CASE(OP_BELOW, as_int(x) >= as_int(y) ? 0u : 1u)
    WHOLE_CASE(OP_ABOVE, as_int(x) <= as_int(y) ? 0u : 1u)
    WHOLE_CASE(OP_WHERE, y != 0u ? x : 0u)
    WHOLE_CASE(OP_UNLESS, y == 0u ? x : 0u)
  }
  return false;
}

FN void convert_values(THREAD uint *xs, bool to_whole) {
  if (to_whole) {
    EACH_VALUE xs[i] = as_uint(saturated_int(as_float(xs[i])));
  } else {
    EACH_VALUE xs[i] = as_uint((float)as_int(xs[i]));
  }
}

// Sets each x to op(x, y), and may change the ys.
FN void run_step(uint op, bool whole, THREAD uint *xs, THREAD uint *ys) {
  if (op == OP_SET) {
    EACH_VALUE xs[i] = ys[i];
    return;
  }
  if (whole) {
    if (whole_step(op, xs, ys)) return;
    convert_values(xs, false);
    convert_values(ys, false);
  }
  real_step(op, xs, ys);
  if (whole) convert_values(xs, true);
}
