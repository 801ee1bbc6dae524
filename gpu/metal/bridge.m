//go:build darwin || metaldouble

// Autorelease pools belong to an OS thread and goroutines move between threads,
// so every function opens a pool of its own.
#import <Metal/Metal.h>
#include <stdio.h>
#include <string.h>

#include "bridge.h"

// The most command buffers that may be open or running; asking for another blocks.
static const NSUInteger kCommandBuffers = 256;

static bridge_error failure(int stage, NSError *error) {
  const char *message = error.localizedDescription.UTF8String;
  return (bridge_error){stage, error.code, strdup(message ? message : "Metal gave no reason")};
}

static void copy_text(char *to, size_t size, NSString *text) {
  const char *from = text.UTF8String;
  snprintf(to, size, "%s", from ? from : "");
}

// The default device comes first, if there is one: without a display there may not be.
static id<MTLDevice> device_at(size_t index) {
  id<MTLDevice> preferred = MTLCreateSystemDefaultDevice();
  if (preferred && index-- == 0) return preferred;
  NSArray<id<MTLDevice>> *all = MTLCopyAllDevices();
  for (NSUInteger i = 0; i < all.count; i++) {
    id<MTLDevice> device = [all objectAtIndex:i];
    if (preferred && device.registryID == preferred.registryID) continue;
    if (index-- == 0) return device;
  }
  return nil;
}

bridge_handle bridge_device(size_t index, bridge_info *info) {
  @autoreleasepool {
    id<MTLDevice> device = device_at(index);
    if (!device) return NULL;
    copy_text(info->name, sizeof info->name, device.name);
    copy_text(info->system, sizeof info->system, [NSProcessInfo processInfo].operatingSystemVersionString);
    info->shared_bytes = device.maxThreadgroupMemoryLength;
    info->max_threads = device.maxThreadsPerThreadgroup.width;
    info->max_buffer = device.maxBufferLength;
    info->memory = device.recommendedMaxWorkingSetSize;
    info->unified = device.hasUnifiedMemory;
    return (__bridge_retained void *)device;
  }
}

bridge_handle bridge_queue(bridge_handle device) {
  @autoreleasepool {
    return (__bridge_retained void *)[(__bridge id<MTLDevice>)device newCommandQueueWithMaxCommandBufferCount:kCommandBuffers];
  }
}

bridge_handle bridge_buffer(bridge_handle device, size_t size, bool shared, void **contents) {
  @autoreleasepool {
    MTLResourceOptions options = shared ? MTLResourceStorageModeShared : MTLResourceStorageModePrivate;
    id<MTLBuffer> buffer = [(__bridge id<MTLDevice>)device newBufferWithLength:size options:options];
    if (buffer && shared) *contents = [buffer contents];
    return (__bridge_retained void *)buffer;
  }
}

static MTLCompileOptions *precise_options(void) {
  MTLCompileOptions *options = [[MTLCompileOptions alloc] init];
  options.languageVersion = MTLLanguageVersion2_4;
  // This one setting covers both arithmetic and functions. Its two successors
  // exist only from macOS 15, and only in that SDK.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  options.fastMathEnabled = NO;
#pragma clang diagnostic pop
  return options;
}

bridge_error bridge_build(bridge_handle handle, const char *source, const char *path, const char *entry,
                          bridge_pipeline *pipeline) {
  @autoreleasepool {
    id<MTLDevice> device = (__bridge id<MTLDevice>)handle;
    NSError *error = nil; // also set by mere warnings, so only a nil result is a failure
    id<MTLLibrary> library;
    if (source) {
      library = [device newLibraryWithSource:[NSString stringWithUTF8String:source] options:precise_options() error:&error];
    } else {
      library = [device newLibraryWithURL:[NSURL fileURLWithPath:[NSString stringWithUTF8String:path]] error:&error];
    }
    if (!library) return failure(BRIDGE_LIBRARY, error);
    id<MTLFunction> function = [library newFunctionWithName:[NSString stringWithUTF8String:entry]];
    if (!function) return failure(BRIDGE_FUNCTION, nil);
    error = nil;
    id<MTLComputePipelineState> state = [device newComputePipelineStateWithFunction:function error:&error];
    if (!state) return failure(BRIDGE_PIPELINE, error);
    pipeline->max_threads = state.maxTotalThreadsPerThreadgroup;
    pipeline->shared_bytes = state.staticThreadgroupMemoryLength;
    pipeline->state = (__bridge_retained void *)state;
    return (bridge_error){BRIDGE_OK, 0, NULL};
  }
}

static id<MTLCommandBuffer> commands_of(bridge_batch *batch) {
  if (!batch->commands) {
    batch->commands = (__bridge_retained void *)[(__bridge id<MTLCommandQueue>)batch->queue commandBuffer];
  }
  return (__bridge id<MTLCommandBuffer>)batch->commands;
}

static void end_launches(bridge_batch *batch) {
  id<MTLComputeCommandEncoder> encoder = (__bridge_transfer id<MTLComputeCommandEncoder>)batch->encoder;
  batch->encoder = NULL;
  [encoder endEncoding];
}

bool bridge_copy(bridge_batch *batch, bridge_place to, bridge_place from, size_t size) {
  @autoreleasepool {
    end_launches(batch);
    id<MTLBlitCommandEncoder> encoder = [commands_of(batch) blitCommandEncoder];
    if (!encoder) return false;
    [encoder copyFromBuffer:(__bridge id<MTLBuffer>)from.buffer
               sourceOffset:from.offset
                   toBuffer:(__bridge id<MTLBuffer>)to.buffer
          destinationOffset:to.offset
                       size:size];
    [encoder endEncoding];
    return true;
  }
}

bool bridge_launch(bridge_batch *batch, bridge_handle pipeline, const bridge_place *buffers, size_t count,
                   const void *params, size_t params_size, size_t groups, size_t threads) {
  @autoreleasepool {
    // This kind of encoder is serial: each dispatch sees what those before it wrote.
    if (!batch->encoder) batch->encoder = (__bridge_retained void *)[commands_of(batch) computeCommandEncoder];
    id<MTLComputeCommandEncoder> encoder = (__bridge id<MTLComputeCommandEncoder>)batch->encoder;
    if (!encoder) return false;
    [encoder setComputePipelineState:(__bridge id<MTLComputePipelineState>)pipeline];
    for (size_t i = 0; i < count; i++) {
      [encoder setBuffer:(__bridge id<MTLBuffer>)buffers[i].buffer offset:buffers[i].offset atIndex:i];
    }
    if (params_size > 0) [encoder setBytes:params length:params_size atIndex:count];
    [encoder dispatchThreadgroups:MTLSizeMake(groups, 1, 1) threadsPerThreadgroup:MTLSizeMake(threads, 1, 1)];
    return true;
  }
}

bridge_handle bridge_commit(bridge_batch *batch) {
  @autoreleasepool {
    end_launches(batch);
    bridge_handle commands = batch->commands;
    batch->commands = NULL;
    [(__bridge id<MTLCommandBuffer>)commands commit];
    return commands;
  }
}

bridge_error bridge_wait(bridge_handle handle, double *seconds) {
  @autoreleasepool {
    id<MTLCommandBuffer> commands = (__bridge id<MTLCommandBuffer>)handle;
    [commands waitUntilCompleted];
    if (commands.status != MTLCommandBufferStatusCompleted) return failure(BRIDGE_COMMANDS, commands.error);
    *seconds = commands.GPUStartTime > 0 ? commands.GPUEndTime - commands.GPUStartTime : 0;
    return (bridge_error){BRIDGE_OK, 0, NULL};
  }
}

void bridge_release(bridge_handle handle) {
  @autoreleasepool {
    (void)(__bridge_transfer id)handle;
  }
}
