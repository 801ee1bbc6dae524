// The tensor engine's matrix product, c = alpha·a·b + beta·c.
//
// A group makes a TILE_M by TILE_N tile of c, and each thread keeps ROWS by
// COLUMNS of its sums in registers. The factors pass through threadgroup memory
// in slabs TILE_K deep, and the next slab is fetched while this one is multiplied.
//
// With SECTION, k is cut into sections that deep, each with groups of its own,
// and c is one matrix for each section. The host has them summed afterwards.

#if WHOLE
typedef uint Value;  // wraps like an int32, without being undefined
typedef uint4 Quad;
#else
typedef float Value;
typedef float4 Quad;
#endif

// Either factor, seen as lines that run along k: rows of a, or columns of b.
typedef struct {
  uint offset, lines, line_stride, k_stride;
  uint along_k;  // a quad is four values of one line, not one value of four lines
  uint aligned;  // each quad is 16 aligned bytes
} Factor;

typedef struct {
  Factor a, b;
  uint c_offset, depth, first_tile;
  Value alpha, beta;
} ProductParams;

// Padding spreads the four stores of a transposed quad over the memory's banks.
#define PITCH(lines) ((lines) + 4)
#define SLAB(lines) (TILE_K * PITCH(lines))
#define FETCHES(lines) ((lines) * TILE_K / 4 / THREADS)

// The line and the k at which quad number n of a slab starts.
FN uint quad_line(uint along_k, uint n, uint lines) { return along_k != 0u ? n / (TILE_K / 4) : n % (lines / 4u) * 4u; }
FN uint quad_k(uint along_k, uint n, uint lines) { return along_k != 0u ? n % (TILE_K / 4) * 4u : n / (lines / 4u); }

// Reads a quad one value at a time, with zeros past the matrix's edges.
FN Quad guarded_quad(DEVICE const Value *x, Factor f, uint at, uint line, uint k, uint depth) {
  uint stride = f.along_k != 0u ? f.k_stride : f.line_stride;
  uint count = line >= f.lines || k >= depth ? 0u : f.along_k != 0u ? depth - k : f.lines - line;
  Quad quad;
  quad.x = count > 0u ? x[at] : (Value)0;
  quad.y = count > 1u ? x[at + stride] : (Value)0;
  quad.z = count > 2u ? x[at + 2u * stride] : (Value)0;
  quad.w = count > 3u ? x[at + 3u * stride] : (Value)0;
  return quad;
}

// Fetches this thread's quads of the slab that starts at line first and at k.
// With inside, the whole slab is known to be aligned and within the matrix.
FN void fetch(THREAD Quad *quads, DEVICE const Value *x, Factor f, uint first, uint lines, uint k, uint depth,
              uint id, bool inside) {
  UNROLL for (uint i = 0; i < FETCHES(lines); i++) {
    uint line = first + quad_line(f.along_k, id + i * THREADS, lines), dk = quad_k(f.along_k, id + i * THREADS, lines);
    uint at = f.offset + line * f.line_stride + dk * f.k_stride + k * f.k_stride;
    if (inside) {
      quads[i] = *(DEVICE const Quad *)(x + at);
    } else {
      quads[i] = guarded_quad(x, f, at, line, k + dk, depth);
    }
  }
}

// Stores fetched quads in a slab, which holds all lines of one k together.
FN void stash(SHARED Value *slab, THREAD const Quad *quads, uint along_k, uint lines, uint id) {
  UNROLL for (uint i = 0; i < FETCHES(lines); i++) {
    uint n = id + i * THREADS;
    SHARED Value *to = slab + quad_k(along_k, n, lines) * PITCH(lines) + quad_line(along_k, n, lines);
    if (along_k != 0u) {
      to[0] = quads[i].x, to[PITCH(lines)] = quads[i].y;
      to[2u * PITCH(lines)] = quads[i].z, to[3u * PITCH(lines)] = quads[i].w;
    } else {
      *(SHARED Quad *)to = quads[i];
    }
  }
}

// A thread's rows and columns come in fours that are spread evenly over the
// tile, so that neighbouring threads read neighbouring quads.
#define ROW_GAP (TILE_M / (ROWS / 4))
#define COLUMN_GAP (TILE_N / (COLUMNS / 4))

FN void read_quads(THREAD Value *values, SHARED const Value *from, uint count, uint gap) {
  UNROLL for (uint i = 0; i < count; i += 4u) {
    Quad quad = *(SHARED const Quad *)(from + i / 4u * gap);
    values[i] = quad.x, values[i + 1u] = quad.y, values[i + 2u] = quad.z, values[i + 3u] = quad.w;
  }
}

FN void multiply_slabs(THREAD Value *sums, SHARED const Value *a_slab, SHARED const Value *b_slab) {
  UNROLL for (uint k = 0; k < TILE_K; k++) {
    Value left[ROWS], right[COLUMNS];
    read_quads(left, a_slab + k * PITCH(TILE_M), ROWS, ROW_GAP);
    read_quads(right, b_slab + k * PITCH(TILE_N), COLUMNS, COLUMN_GAP);
    UNROLL for (uint i = 0; i < ROWS; i++) {
      UNROLL for (uint j = 0; j < COLUMNS; j++) sums[i * COLUMNS + j] += left[i] * right[j];
    }
  }
}

// Stores the fetched slabs on one side of threadgroup memory, starts fetching the
// next, and multiplies. Sides alternate, so one barrier for each slab is enough.
#define TAKE_SLAB(inside)                                         \
  {                                                               \
    SHARED Value *a_slab = a_slabs + side * SLAB(TILE_M);         \
    SHARED Value *b_slab = b_slabs + side * SLAB(TILE_N);         \
    stash(a_slab, a_quads, fa.along_k, TILE_M, id);               \
    stash(b_slab, b_quads, fb.along_k, TILE_N, id);               \
    fetch(a_quads, a, fa, top, TILE_M, next, depth, id, inside);  \
    fetch(b_quads, b, fb, left, TILE_N, next, depth, id, inside); \
    BARRIER();                                                    \
    multiply_slabs(sums, a_slab + row, b_slab + column);          \
  }

DENSE_KERNEL(RESIDENT)
tensor_product(INOUT(Value, c, 0), INOUT(Value, a, 1), INOUT(Value, b, 2), PARAMS(ProductParams, p, 3)) {
  SHARED_POOL(Value, a_slabs);
  SHARED Value *b_slabs = a_slabs + 2 * SLAB(TILE_M);
  Factor fa = p.a, fb = p.b;
  uint id = LOCAL_ID, depth = p.depth;

  uint tile = p.first_tile + GROUP_ID, across = (fb.lines + TILE_N - 1u) / TILE_N;
#if SECTION
  uint tiles = (fa.lines + TILE_M - 1u) / TILE_M * across, section = tile / tiles;
  tile -= section * tiles;
  fa.offset += section * SECTION * fa.k_stride;
  fb.offset += section * SECTION * fb.k_stride;
  depth = min(depth - section * SECTION, (uint)SECTION);
  c += section * fa.lines * fb.lines;
#endif
  uint top = tile / across * TILE_M, left = tile % across * TILE_N;
  bool a_inside = fa.aligned != 0u && top + TILE_M <= fa.lines, b_inside = fb.aligned != 0u && left + TILE_N <= fb.lines;

  // Threads are numbered in strips 8 wide, so that 32 neighbours share 4 quads of a and 8 of b.
  uint row = id / 8u % (ROW_GAP / 4) * 4u, column = (id / (2u * ROW_GAP) * 8u + id % 8u) * 4u;

  Value sums[ROWS * COLUMNS];
  UNROLL for (uint i = 0; i < ROWS * COLUMNS; i++) sums[i] = (Value)0;
  Quad a_quads[FETCHES(TILE_M)], b_quads[FETCHES(TILE_N)];
  fetch(a_quads, a, fa, top, TILE_M, 0u, depth, id, false);
  fetch(b_quads, b, fb, left, TILE_N, 0u, depth, id, false);

  // Two loops, so that the one which does nearly all the work checks no edge.
  uint next = TILE_K, side = 0;
  NO_UNROLL for (; a_inside && b_inside && next + TILE_K <= depth; next += TILE_K, side ^= 1u) TAKE_SLAB(true)
  NO_UNROLL for (; next < depth + TILE_K; next += TILE_K, side ^= 1u) TAKE_SLAB(false)

  UNROLL for (uint i = 0; i < ROWS; i++) {
    uint y = top + row + i / 4u * ROW_GAP + i % 4u;
    UNROLL for (uint j = 0; j < COLUMNS; j++) {
      uint x = left + column + j / 4u * COLUMN_GAP + j % 4u;
      if (y < fa.lines && x < fb.lines) {
        DEVICE Value *out = c + p.c_offset + y * fb.lines + x;
        Value scaled = p.alpha * sums[i * COLUMNS + j];
        *out = p.beta == (Value)0 ? scaled : scaled + p.beta * *out;
      }
    }
  }
}
