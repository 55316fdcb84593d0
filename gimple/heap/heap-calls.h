// Recognizes the calls that the heap runtime can serve.
#pragma once

#include "callheat/heap-functions.h"

#include "compat/gcc-headers.h"

namespace callheat {

// The row of `heap_functions` that `call` calls with the standard signature. Null also if the unit
// defines the function, or if nothing may be put around the call.
const heap_function *find_heap_function(gcall *call);

// For a call through a function pointer that has the prototype of malloc, calloc, realloc or free:
// that function, and a declaration of it for comparing addresses, which cannot break a link.
struct heap_function_candidate {
  const heap_function &function;
  tree decl;
};
std::optional<heap_function_candidate> find_indirect_heap_function(gcall *call);

}  // namespace callheat
