// Command queues, command buffers and encoders. Committed work runs only once
// something waits for it, so a result that is read too early is wrong.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "objects.h"

namespace {

enum Status : NSUInteger { NotEnqueued = 0, Committed = 2, Completed = 4, Failed = 5 };
constexpr NSUInteger kMaxInlineBytes = 4096, kBufferAlignment = 16;

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

struct CommandBuffer;

struct Queue : Object {
  explicit Queue(NSUInteger places) : Object("MTLCommandQueue"), places(places) {}
  std::mutex mutex;
  std::condition_variable vacancy;
  NSUInteger places; // for command buffers that have not completed
  std::deque<Ref<CommandBuffer>> committed;
};

struct CommandBuffer : Object {
  explicit CommandBuffer(Queue *queue) : Object("MTLCommandBuffer"), queue(queue) {}
  ~CommandBuffer() { require(status >= Completed, "a command buffer was dropped before it ran"); }
  Ref<Queue> queue;
  std::vector<std::function<void()>> commands; // they keep their buffers alive
  std::atomic<Status> status{NotEnqueued};
  bool encoding = false;
  long error = 0;
  double start = 0, end = 0;
};

struct Encoder : Object {
  Encoder(const char *kind, CommandBuffer *target) : Object(kind), target(target) {
    require(target->status == NotEnqueued && !target->encoding, "an encoder needs an uncommitted command buffer with no other encoder");
    target->encoding = true;
  }
  ~Encoder() { require(!target, "an encoder was released without endEncoding"); }

  CommandBuffer *open() {
    require(target, "an encoder was used after endEncoding");
    return target;
  }

  void bind(Buffer *buffer, NSUInteger offset, NSUInteger index) {
    open();
    require(index < kBufferSlots, "a buffer index is over 30");
    require(buffer && offset < buffer->size && offset % kBufferAlignment == 0, "a buffer offset is misaligned or past the end");
    launch.buffers[index] = {buffer->bytes + offset, buffer->size - offset};
    bound[index] = buffer;
  }

  Ref<CommandBuffer> target;
  Ref<Pipeline> pipeline;
  Launch launch{};
  std::vector<Ref<Buffer>> bound = std::vector<Ref<Buffer>>(kBufferSlots);
};

CommandBuffer *make_command_buffer(Queue *queue, SEL) {
  std::unique_lock lock(queue->mutex);
  queue->vacancy.wait(lock, [&] { return queue->places > 0; });
  queue->places--;
  return autoreleased<CommandBuffer>(queue);
}

void commit(CommandBuffer *buffer, SEL) {
  require(buffer->status == NotEnqueued && !buffer->encoding, "a command buffer was committed twice, or with an open encoder");
  std::lock_guard lock(buffer->queue->mutex);
  buffer->status = Committed;
  buffer->queue->committed.push_back(buffer);
}

Ref<CommandBuffer> take_oldest(Queue *queue) {
  std::lock_guard lock(queue->mutex);
  Ref<CommandBuffer> oldest = queue->committed.front();
  queue->committed.pop_front();
  queue->places++;
  queue->vacancy.notify_one();
  return oldest;
}

void wait_until_completed(CommandBuffer *buffer, SEL) {
  require(buffer->status != NotEnqueued, "waiting for a command buffer that was never committed");
  static std::mutex gpu;
  std::lock_guard lock(gpu);
  while (buffer->status == Committed) {
    Ref<CommandBuffer> next = take_oldest(buffer->queue);
    next->start = now();
    for (auto &command : next->commands) command();
    next->commands.clear();
    next->end = now();
    next->status = next->error ? Failed : Completed;
  }
}

void copy(Encoder *encoder, SEL, Buffer *from, NSUInteger from_offset, Buffer *to, NSUInteger to_offset, NSUInteger size) {
  require(size > 0 && (size | from_offset | to_offset) % 4 == 0, "on macOS a copy's size and offsets are multiples of 4");
  require(from_offset + size <= from->size && to_offset + size <= to->size, "a copy passes the end of a buffer");
  encoder->open()->commands.push_back([=, from = Ref(from), to = Ref(to)] { memcpy(to->bytes + to_offset, from->bytes + from_offset, size); });
}

void set_bytes(Encoder *encoder, SEL, const void *bytes, NSUInteger size, NSUInteger index) {
  require(size > 0 && size <= kMaxInlineBytes, "setBytes takes from 1 byte to 4 KB");
  Buffer *buffer = autoreleased<Buffer>(size, true);
  memcpy(buffer->bytes, bytes, size);
  encoder->bind(buffer, 0, index);
}

void dispatch(Encoder *encoder, SEL, MTLSize groups, MTLSize threads) {
  CommandBuffer *target = encoder->open();
  require(encoder->pipeline, "a dispatch has no pipeline");
  require(groups.height * groups.depth * threads.height * threads.depth == 1, "the double has only one-dimensional grids");
  require(groups.width > 0 && threads.width > 0, "a dispatch is empty");
  require(threads.width <= encoder->pipeline->max_threads(), "a group is over its pipeline's maxTotalThreadsPerThreadgroup");
  // Tests bring about an MTLCommandBufferError by naming a kernel after its code.
  sscanf(encoder->pipeline->name.c_str(), "command_buffer_error_%ld", &target->error);
  encoder->launch.groups = groups.width;
  encoder->launch.threads = threads.width;
  target->commands.push_back([pipeline = encoder->pipeline, launch = encoder->launch, alive = encoder->bound]() mutable {
    run_grid(*pipeline->kernel, launch);
  });
}

void end_encoding(Encoder *encoder, SEL) {
  encoder->open()->encoding = false;
  encoder->target = nullptr;
}

const Method methods[] = {
    {"MTLCommandQueue commandBuffer", make_command_buffer},
    {"MTLCommandBuffer blitCommandEncoder", [](CommandBuffer *b, SEL) { return autoreleased<Encoder>("MTLBlitCommandEncoder", b); }},
    {"MTLCommandBuffer computeCommandEncoder", [](CommandBuffer *b, SEL) { return autoreleased<Encoder>("MTLComputeCommandEncoder", b); }},
    {"MTLCommandBuffer commit", commit},
    {"MTLCommandBuffer waitUntilCompleted", wait_until_completed},
    {"MTLCommandBuffer status", [](CommandBuffer *b, SEL) { return b->status.load(); }},
    {"MTLCommandBuffer error", [](CommandBuffer *b, SEL) { return b->status == Failed ? autoreleased<Error>(b->error, "injected") : nullptr; }},
    {"MTLCommandBuffer GPUStartTime", [](CommandBuffer *b, SEL) { return b->start; }},
    {"MTLCommandBuffer GPUEndTime", [](CommandBuffer *b, SEL) { return b->end; }},

    {"MTLBlitCommandEncoder copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", copy},
    {"MTLBlitCommandEncoder endEncoding", end_encoding},

    {"MTLComputeCommandEncoder setComputePipelineState:", [](Encoder *e, SEL, Pipeline *p) { e->open(), e->pipeline = p; }},
    {"MTLComputeCommandEncoder setBuffer:offset:atIndex:", [](Encoder *e, SEL, Buffer *b, NSUInteger offset, NSUInteger i) { e->bind(b, offset, i); }},
    {"MTLComputeCommandEncoder setBytes:length:atIndex:", set_bytes},
    {"MTLComputeCommandEncoder dispatchThreadgroups:threadsPerThreadgroup:", dispatch},
    {"MTLComputeCommandEncoder endEncoding", end_encoding},
};

} // namespace

Object *new_queue(NSUInteger max_command_buffers) { return new Queue(max_command_buffers); }
