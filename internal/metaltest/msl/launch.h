// What a kernel compiled for the host and the Metal double expect of each other.
namespace host {

enum { kBufferSlots = 31 };

struct Launch {
  struct {
    char *bytes;
    unsigned long size;
  } buffers[kBufferSlots];
  unsigned group, groups, threads;
};

// Each kernel exports one of these as kernel_entry_NAME.
struct KernelEntry {
  void (*run)(const Launch &, unsigned thread_index);
  unsigned max_threads; // 0 if the kernel names no limit
  const unsigned long *threadgroup_bytes;
};

extern "C" {
void double_barrier(int line);
void double_threadgroup_array(void *array, unsigned long size);
void *double_argument(const Launch &, unsigned index, unsigned long size);
}

// Naming Tally<total, id, size>::added adds size to total, once, when the code is loaded.
template <unsigned long *total, int id, unsigned long size> struct Tally { static bool added; };
template <unsigned long *total, int id, unsigned long size> bool Tally<total, id, size>::added = *total += (size + 15) / 16 * 16;

} // namespace host
