// The names behind a unit's ids. The training build embeds its index, and the runtime writes it
// into the profile, which thus needs neither the sources nor the binaries.
#pragma once

#include "callheat/site-kinds.h"
#include "core/profile/signature.h"
#include "core/support/ids.h"
#include "core/support/result.h"

#include <array>

namespace callheat {

// How another unit can name a symbol.
enum class linkage : std::uint8_t {
  local,    // Through an alias that its unit exports.
  global,   // Likewise, so that a changed or missing definition is never linked to.
  shared,   // By name: COMDAT or weak, so the linker chooses the definition.
  foreign,  // By name: only declared in instrumented code.
};

// A function, or an address point of a vtable.
struct symbol {
  id key = 0;
  std::string name;  // The assembler name.
  linkage link = linkage::foreign;
  signature type;
  std::uint32_t size = 0;    // In GCC's estimated instructions.
  std::uint32_t offset = 0;  // Of the address point, in bytes.
  CALLHEAT_FIELDS(key, name, link, type, size, offset)
};

struct site_info {
  site_kind kind = site_kind::direct_call;
  id callee = 0;           // The compute_name_id of a direct call's.
  std::uint32_t file = 0;  // An index into the unit's files.
  std::uint32_t line = 0;
  CALLHEAT_FIELDS(kind, callee, file, line)
};

// The layout of a function's gcov counters.
struct gcov_shape {
  std::uint32_t cfg_checksum = 0;
  std::array<std::uint32_t, gcov_array_count> sizes = {};
  std::string flow;  // An encoded flow_graph. Empty in a profile of release 0.1.
  CALLHEAT_FIELDS(cfg_checksum, sizes, flow)
};

struct function_info {
  symbol self;
  std::vector<id> names;  // Its own compute_name_id, then its aliases'.
  bool cloneable = false;
  gcov_shape shape;
  std::vector<site_info> sites;  // By ordinal.
  std::uint32_t file = 0;        // An index into the unit's files, unless `line` is 0.
  std::uint32_t line = 0;
  CALLHEAT_FIELDS(self, names, cloneable, shape, sites, file, line)
};

struct unit_index {
  std::uint32_t version = profile_version;
  int gcc_major = 0;
  std::vector<std::string> files;
  std::vector<function_info> functions;
  std::vector<symbol> symbols;  // Address points, and functions that are only declared here.
  CALLHEAT_FIELDS(version, gcc_major, files, functions, symbols)
};

std::string write_unit_index(const unit_index &);
result<unit_index> parse_unit_index(std::string_view text);

}  // namespace callheat
