// SPDX-License-Identifier: MIT
#include "runtime/profile/sections.h"

// The runtime is linked first, so the linker puts the padding right after the counters, which start
// a page. The pages of the counters then hold nothing else.
asm(".pushsection " CALLHEAT_COUNTER_SECTION R"(, "awR"; .balign 4096; .zero 8; .popsection
     .pushsection )" CALLHEAT_PADDING_SECTION R"(, "awR"; .zero 4096; .popsection)");

namespace callheat {

// The linker defines a section's bounds only if some object has the section.
#define CALLHEAT_DECLARE_BOUNDS(type, name, section)                                               \
  asm(".pushsection " section ", \"awR\"; .balign 8; .popsection");                                \
  [[gnu::visibility("hidden")]] extern type name##_start[] asm("__start_" section);                \
  [[gnu::visibility("hidden")]] extern type name##_stop[] asm("__stop_" section);
CALLHEAT_SECTIONS(CALLHEAT_DECLARE_BOUNDS)

namespace {

// The asm hides from the compiler that the bounds are declared as distinct arrays.
template <class T>
std::span<T> make_span(T *start, T *stop) {
  asm("" : "+r"(start), "+r"(stop));
  return {start, stop};
}

}  // namespace

module_image describe_image(const char *path) {
  const std::span counters = make_span(counters_start, counters_stop);
  const bool can_map_counters =
      reinterpret_cast<std::uintptr_t>(counters.data()) % page_bytes == 0 &&
      make_span(counters_stop, padding_start).empty();
  return {make_span(units_start, units_stop),
          make_span(layout_start, layout_stop),
          counters,
          make_span(entries_start, entries_stop),
          make_span(libgcov_start, libgcov_stop),
          can_map_counters,
          !make_span(resets_start, resets_stop).empty(),
          !make_span(printf_marks_start, printf_marks_stop).empty(),
          path};
}

}  // namespace callheat
