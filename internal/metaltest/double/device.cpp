// Foundation's few objects, and Metal's device, buffers, libraries and pipelines.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "objects.h"

namespace {

// The limits of an Apple GPU, with little memory.
constexpr NSUInteger kThreadgroupBytes = 32 << 10, kMaxThreads = 1024, kMaxBufferBytes = 1 << 30;
constexpr NSUInteger kStorageShared = 0, kStoragePrivate = 2 << 4;

struct Options : Object {
  Options() : Object("MTLCompileOptions") {}
  bool fast_math = true;
  NSUInteger version = 0;
};

struct Library : Object {
  explicit Library(void *code) : Object("MTLLibrary"), code(code) {}
  void *code;
};

struct Function : Object {
  Function(const KernelEntry *kernel, std::string name) : Object("MTLFunction"), kernel(kernel), name(name) {}
  const KernelEntry *kernel;
  std::string name;
};

std::nullptr_t refuse(Error **error, const std::string &why) {
  *error = autoreleased<Error>(1, why);
  return nullptr;
}

// Compiles with the command mslc, which prints a shared object's path or else a log.
Library *compile(const std::string &source, Error **error) {
  FILE *input = tmpfile();
  require(input && fputs(source.c_str(), input) >= 0 && fflush(input) == 0, "no temporary file");
  FILE *mslc = popen(("mslc 2>&1 </dev/fd/" + std::to_string(fileno(input))).c_str(), "r");
  require(mslc, "mslc did not start");
  std::string output;
  for (int c; (c = fgetc(mslc)) != EOF;) output += (char)c;
  fclose(input);
  if (pclose(mslc) != 0) return refuse(error, output);
  void *code = dlopen(output.c_str(), RTLD_NOW);
  return code ? new Library(code) : refuse(error, dlerror());
}

// The double's .metallib is the real format's four-byte signature, then source.
Library *load(Object *, SEL, String *url, Error **error) {
  std::stringstream file;
  file << std::ifstream(url->text).rdbuf();
  if (file.str().substr(0, 4) != "MTLB") return refuse(error, "Invalid library file");
  return compile(file.str().substr(4), error);
}

Library *compile_precisely(Object *, SEL, String *source, Options *options, Error **error) {
  require(options && !options->fast_math, "fast math was left on");
  require(options->version != 0, "the language version was not pinned");
  return compile(source->text, error);
}

Function *find_function(Library *library, SEL, String *name) {
  auto *kernel = (const KernelEntry *)dlsym(library->code, ("kernel_entry_" + name->text).c_str());
  return kernel ? new Function(kernel, name->text) : nullptr;
}

Pipeline *make_pipeline(Object *, SEL, Function *function, Error **error) {
  if (*function->kernel->threadgroup_bytes > kThreadgroupBytes) return refuse(error, "Threadgroup memory size exceeds the maximum allowed");
  if (function->kernel->max_threads > kMaxThreads) return refuse(error, "Threads per threadgroup exceeds the maximum allowed");
  return new Pipeline(function->kernel, function->name);
}

Buffer *make_buffer(Object *, SEL, NSUInteger size, NSUInteger options) {
  require(size > 0 && size <= kMaxBufferBytes, "a buffer's length must be from 1 to maxBufferLength");
  require(options == kStorageShared || options == kStoragePrivate, "unexpected resource options");
  if (size == kMaxBufferBytes) return nullptr; // part of the memory is always in use
  return new Buffer(size, options == kStorageShared);
}

void *contents(Buffer *buffer, SEL) {
  require(buffer->shared, "a private buffer has no contents");
  return buffer->bytes;
}

const Method methods[] = {
    {"+NSString stringWithUTF8String:", [](Object *, SEL, const char *text) { return autoreleased<String>(text); }},
    {"NSString UTF8String", [](String *s, SEL) { return s->text.c_str(); }},
    {"NSError code", [](Error *e, SEL) { return e->code; }},
    {"NSError localizedDescription", [](Error *e, SEL) { return autoreleased<String>(e->text); }},
    {"+NSURL fileURLWithPath:", [](Object *, SEL, String *path) { return autoreleased<String>(path->text); }},
    {"+NSProcessInfo processInfo", [](Object *, SEL) { return autoreleased<Object>("NSProcessInfo"); }},
    {"NSProcessInfo operatingSystemVersionString", [](Object *, SEL) { return autoreleased<String>("absent"); }},
    {"NSArray count", [](Object *, SEL) { return 1ul; }},
    {"NSArray objectAtIndex:", [](Object *, SEL, NSUInteger i) {
       require(i == 0, "an index lies beyond its array");
       return autoreleased<Object>("MTLDevice");
     }},

    {"+MTLCompileOptions alloc", [](Object *, SEL) { return new Options; }},
    {"MTLCompileOptions init", [](Options *o, SEL) { return o; }},
    {"MTLCompileOptions setFastMathEnabled:", [](Options *o, SEL, signed char on) { o->fast_math = on; }},
    {"MTLCompileOptions setLanguageVersion:", [](Options *o, SEL, NSUInteger version) { o->version = version; }},

    {"MTLDevice name", [](Object *, SEL) { return autoreleased<String>("Metal test double"); }},
    {"MTLDevice registryID", [](Object *, SEL) { return 1ul; }},
    {"MTLDevice hasUnifiedMemory", [](Object *, SEL) { return (signed char)!mode("discrete"); }},
    {"MTLDevice recommendedMaxWorkingSetSize", [](Object *, SEL) { return kMaxBufferBytes; }},
    {"MTLDevice maxBufferLength", [](Object *, SEL) { return kMaxBufferBytes; }},
    {"MTLDevice maxThreadgroupMemoryLength", [](Object *, SEL) { return kThreadgroupBytes; }},
    {"MTLDevice maxThreadsPerThreadgroup", [](Object *, SEL) { return MTLSize{kMaxThreads, kMaxThreads, kMaxThreads}; }},
    {"MTLDevice newCommandQueueWithMaxCommandBufferCount:", [](Object *, SEL, NSUInteger count) { return new_queue(count); }},
    {"MTLDevice newBufferWithLength:options:", make_buffer},
    {"MTLDevice newLibraryWithSource:options:error:", compile_precisely},
    {"MTLDevice newLibraryWithURL:error:", load},
    {"MTLDevice newComputePipelineStateWithFunction:error:", make_pipeline},

    {"MTLBuffer contents", contents},
    {"MTLLibrary newFunctionWithName:", find_function},
    {"MTLComputePipelineState maxTotalThreadsPerThreadgroup", [](Pipeline *p, SEL) { return p->max_threads(); }},
    {"MTLComputePipelineState staticThreadgroupMemoryLength", [](Pipeline *p, SEL) { return *p->kernel->threadgroup_bytes; }},
};

} // namespace

DEFINE_CLASS(NSString)
DEFINE_CLASS(NSURL)
DEFINE_CLASS(NSProcessInfo)
DEFINE_CLASS(MTLCompileOptions)

extern "C" Object *MTLCreateSystemDefaultDevice() { return mode("discrete") ? nullptr : new Object("MTLDevice"); }
extern "C" Object *MTLCopyAllDevices() { return new Object("NSArray"); }
