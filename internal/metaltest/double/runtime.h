// Just enough of an Objective-C runtime for the bridge: reference counts,
// autorelease pools and messages, in clang's -fobjc-runtime=objfw convention.
#pragma once
#include <atomic>
#include <string>
#include <utility>

// Ends the process with a message unless a rule of Metal or Objective-C holds.
void require(bool holds, const std::string &rule);

// An object starts with one reference, which its maker owns.
struct Object {
  explicit Object(const char *kind);
  virtual ~Object();
  const char *const kind; // the name of its class or protocol
  std::atomic<int> references{1};
};

extern "C" Object *objc_retain(Object *);
extern "C" void objc_release(Object *);
extern "C" Object *objc_autorelease(Object *);

// Ref is a strong reference.
template <class T> class Ref {
public:
  Ref(T *object = nullptr) : object(object) { objc_retain(object); }
  Ref(const Ref &other) : Ref(other.object) {}
  ~Ref() { objc_release(object); }
  Ref &operator=(Ref other) { return std::swap(object, other.object), *this; }
  T *operator->() const { return object; }
  operator T *() const { return object; }

private:
  T *object;
};

// Makes an object that the current pool owns.
template <class T, class... Arguments> T *autoreleased(Arguments... arguments) {
  return static_cast<T *>(objc_autorelease(new T(arguments...)));
}

// Declaring a Method implements "Kind selector" by a function of the receiver,
// the selector and the message's arguments.
struct Selector;
using SEL = const Selector *;
struct Method {
  template <class Function> Method(const char *name, Function function) { add(name, (void *)+function); }
  static void add(const char *name, void *function);
};

// Defines the symbols by which compiled code refers to a class. Its kind is "+Name".
#define DEFINE_CLASS(Name)                  \
  extern "C" {                              \
  long __objc_class_name_##Name;            \
  Object _OBJC_CLASS_##Name("+" #Name);     \
  }
