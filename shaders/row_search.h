// Marks the rows of a table that contain a phrase, with one thread for each row.
// The host has put both in lower case. The phrase travels with the launch, so a
// search uploads nothing.

typedef struct {
  uint rows, width, length;
  u8 phrase[MAX_PHRASE];
} SearchParams;

KERNEL row_search(IN(u8, table, 0), OUT(u8, marks, 1), PARAMS(SearchParams, p, 2)) {
  if (GLOBAL_ID >= p.rows) return;
  DEVICE const u8 *row = table + GLOBAL_ID * p.width;
  bool found = false;
  for (uint start = 0; start + p.length <= p.width && !found; start++) {
    uint matched = 0;
    while (matched < p.length && row[start + matched] == p.phrase[matched]) matched++;
    found = matched == p.length;
  }
  marks[GLOBAL_ID] = found ? 1 : 0;
}
