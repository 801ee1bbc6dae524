// The C face of the Objective-C bridge. A handle owns one reference to a Metal
// object, which bridge_release gives up. Any thread may call any function.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void *bridge_handle;

// The stage at which a call failed.
enum { BRIDGE_OK, BRIDGE_LIBRARY, BRIDGE_FUNCTION, BRIDGE_PIPELINE, BRIDGE_COMMANDS };

typedef struct {
  int stage;
  long code;     // an MTLCommandBufferError, at BRIDGE_COMMANDS
  char *message; // for the caller to free; NULL at BRIDGE_OK
} bridge_error;

typedef struct {
  char name[256], system[256];
  uint64_t shared_bytes, max_threads, max_buffer, memory;
  bool unified;
} bridge_info;

typedef struct {
  bridge_handle state;
  size_t max_threads, shared_bytes;
} bridge_pipeline;

typedef struct {
  bridge_handle buffer;
  size_t offset;
} bridge_place;

// Commands that are being encoded. Consecutive launches share one encoder.
typedef struct {
  bridge_handle queue, commands, encoder;
} bridge_batch;

// These return NULL if there is no such device, or no memory.
bridge_handle bridge_device(size_t index, bridge_info *info);
bridge_handle bridge_queue(bridge_handle device);
bridge_handle bridge_buffer(bridge_handle device, size_t size, bool shared, void **contents);

// Builds entry from source or, if that is NULL, from the .metallib at path.
bridge_error bridge_build(bridge_handle device, const char *source, const char *path, const char *entry,
                          bridge_pipeline *pipeline);

// These return false if Metal gives no command buffer or encoder.
bool bridge_copy(bridge_batch *batch, bridge_place to, bridge_place from, size_t size);
bool bridge_launch(bridge_batch *batch, bridge_handle pipeline, const bridge_place *buffers, size_t count,
                   const void *params, size_t params_size, size_t groups, size_t threads);

// Submits the batch's commands and returns them, or NULL if it has none.
bridge_handle bridge_commit(bridge_batch *batch);

// Waits for submitted commands, and gives the GPU's time for them.
bridge_error bridge_wait(bridge_handle commands, double *seconds);

void bridge_release(bridge_handle handle);
