#include "runtime.h"

#include <unistd.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <vector>

struct Selector {
  const char *name, *types;
};

void require(bool holds, const std::string &rule) {
  if (holds) return;
  fprintf(stderr, "Metal double: %s\n", rule.c_str());
  _exit(3);
}

// These are functions so that they are ready before any other file's globals.
static std::map<std::string, void *> &methods() {
  static std::map<std::string, void *> table;
  return table;
}

static std::map<std::string, int> &living() {
  static std::map<std::string, int> counts;
  return counts;
}

static std::mutex census;
static thread_local std::vector<std::vector<Object *>> pools;

void Method::add(const char *name, void *function) { methods()[name] = function; }

Object::Object(const char *kind) : kind(kind) {
  std::lock_guard lock(census);
  living()[kind]++;
}

Object::~Object() {
  std::lock_guard lock(census);
  living()[kind]--;
}

static long nothing() { return 0; }

extern "C" {

// Prints the objects that are still alive, and returns their number.
int MetalDoubleLeaks() {
  std::lock_guard lock(census);
  int total = 0;
  for (auto [kind, count] : living()) {
    if (kind[0] == '+' || count == 0) continue;
    fprintf(stderr, "Metal double: leaked %d %s\n", count, kind.c_str());
    total += count;
  }
  return total;
}

void __objc_exec_class(void *) {} // the bridge defines no classes

void *objc_msg_lookup(Object *receiver, SEL selector) {
  if (!receiver) return (void *)nothing;
  std::string name = std::string(receiver->kind) + " " + selector->name;
  require(!pools.empty(), name + " was sent outside any autorelease pool");
  auto method = methods().find(name);
  require(method != methods().end(), "unrecognised selector: " + name);
  return method->second;
}

void *objc_msg_lookup_stret(Object *receiver, SEL selector) { return objc_msg_lookup(receiver, selector); }

Object *objc_retain(Object *object) {
  if (object) object->references++;
  return object;
}

void objc_release(Object *object) {
  if (object && --object->references == 0) delete object;
}

Object *objc_autorelease(Object *object) {
  require(!pools.empty(), "an object was autoreleased outside any pool");
  pools.back().push_back(object);
  return object;
}

void *objc_autoreleasePoolPush() {
  pools.emplace_back();
  return nullptr;
}

void objc_autoreleasePoolPop(void *) {
  for (Object *object : pools.back()) objc_release(object);
  pools.pop_back();
}

void objc_storeStrong(Object **place, Object *object) { objc_release(std::exchange(*place, objc_retain(object))); }
Object *objc_retainAutorelease(Object *object) { return objc_autorelease(objc_retain(object)); }
Object *objc_autoreleaseReturnValue(Object *object) { return objc_autorelease(object); }
Object *objc_retainAutoreleaseReturnValue(Object *object) { return objc_retainAutorelease(object); }
Object *objc_retainAutoreleasedReturnValue(Object *object) { return objc_retain(object); }
}
