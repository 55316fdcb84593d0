#include "tool/specs/heap-specs.h"

#include "callheat/heap-functions.h"

#include <format>

namespace callheat {

void add_allocator(specs_writer &specs) {
  // After the user's libraries, so that their allocators come first.
  specs.append("link_ssp",
               std::format("%{{shared|static|static-pie:;%:sanitize(address):;%:sanitize(thread):;"
                           "%:sanitize(leak):;:-u callheat_heap_startup {} "
                           "--export-dynamic-symbol=" CALLHEAT_HINTED_CALL_SYMBOL "}}",
                           specs.define_input(get_library_directory() / "libcallheat-heap.a")));
}

}  // namespace callheat
