// A call to the ABI's own function, with a type that varies, has no one result for each vtable.
// { dg-build default -lto no }
//   { dg-final { scan-remark-not guarded } }
#include "test.h"
#include <cxxabi.h>
#include <typeinfo>

struct base {
  virtual ~base() {}
};
struct left : base {};
struct right : base {};

OPAQUE void *cast(base *object, const std::type_info &target) {
  return abi::__dynamic_cast(object, (const abi::__class_type_info *)&typeid(base),
                             (const abi::__class_type_info *)&target, -1);
}

word test(int unseen) {
  left object;
  word successes = 0;
  for (word i = 0; i < RUNS; i++)
    successes += cast(&object, i % 2 ? typeid(left) : typeid(right)) != nullptr;
  CHECK(successes == RUNS / 2);
  return successes + unseen;
}
