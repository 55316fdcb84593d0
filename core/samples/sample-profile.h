// A sampled profile as plain values, whichever file format it came from.
#pragma once

#include "core/support/files.h"
#include "core/support/result.h"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>

namespace callheat {

// Sums saturate at this value. GCC keeps its counts in signed 64-bit integers.
constexpr std::uint64_t max_sample_count = std::numeric_limits<std::int64_t>::max();

constexpr std::uint64_t add_samples(std::uint64_t a, std::uint64_t b) {
  return a > max_sample_count || b > max_sample_count - a ? max_sample_count : a + b;
}

constexpr std::uint64_t multiply_samples(std::uint64_t count, std::uint64_t factor) {
  return factor != 0 && count > max_sample_count / factor ? max_sample_count : count * factor;
}

// The readers reject deeper nesting, so code that walks a profile may recurse.
constexpr std::size_t max_inline_depth = 256;

// A source location in a function. The offset is relative to the line of the function's
// declaration, modulo 65536 as in both GCC and LLVM, so a line above the declaration wraps.
struct sample_location {
  std::uint32_t line_offset = 0;
  std::uint32_t discriminator = 0;
  auto operator<=>(const sample_location &) const = default;
};
constexpr std::uint32_t line_offset_mask = 0xffff;

// A function as the profile names it, with any compiler suffix.
struct sample_symbol {
  std::string name;
  std::string file = {};  // The source file; empty if the format does not record it.
  auto operator<=>(const sample_symbol &) const = default;
};

struct sample_line {
  std::uint64_t count = 0;
  std::map<sample_symbol, std::uint64_t> targets;  // The calls made here, direct or not.
  bool operator==(const sample_line &) const = default;
};

struct sample_function;
using sample_functions = std::map<sample_symbol, sample_function>;

// One instance of a function in the profiled binary: out of line, or inlined into another.
struct sample_function {
  std::uint64_t head_count = 0;  // Calls to this instance; 0 for an inlined one.
  std::uint64_t timestamp = 0;   // When it first ran, which GCC orders functions by; or 0.
  std::map<sample_location, sample_line> lines;
  std::map<sample_location, sample_functions> inlined;
  std::uint32_t start_line = 0;  // Of the declaration. This and `binary` come only from perf.
  std::string binary;            // The file name of an out-of-line instance's ELF file.
  bool operator==(const sample_function &) const = default;
};

struct sample_profile {
  sample_functions functions;      // The out-of-line instances.
  bool has_probe_numbers = false;  // LLVM's pseudo-probe numbers replace the line offsets.
  bool operator==(const sample_profile &) const = default;
};

// The earlier of two timestamps, of which 0 means unknown.
constexpr std::uint64_t merge_timestamps(std::uint64_t a, std::uint64_t b) {
  return a == 0 || (b != 0 && b < a) ? b : a;
}

// The location that a statement had when GCC read the profile, before it copied any loop.
sample_location remove_copy_id(sample_location);

// Adds the executions of the source line that `count` executions of one copy of it stand for.
sample_line &add_line_count(sample_function &, sample_location, std::uint64_t count);

// Adds each count of `addend`, times `weight`, to `sum`.
void add_sample_profile(sample_profile &sum, const sample_profile &addend, std::uint64_t weight);

// Reads any version of .afdo, or LLVM's text format, telling them apart by content. Records that
// repeat are added up. A profile without any function is a failure.
result<sample_profile> read_samples(const fs::path &);

// The same for a file's content; `origin` names it in messages.
result<sample_profile> parse_samples(std::string_view content, const std::string &origin);

// The profile in the version of .afdo that GCC reads. GCC indexes by name, so a name that occurs
// with several source files gets a ".lto_priv" number for each.
std::string write_afdo(const sample_profile &);

// The profile for -fauto-profile beside the plugin: clones and parts are merged into their
// functions, counts are in GCC's range, and there are no call targets for GCC to promote.
sample_profile normalize_for_gcc(const sample_profile &);

}  // namespace callheat
