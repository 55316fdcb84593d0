// The plugin's options. One table gives the parser, the help text and docs/options.md.
#pragma once

#include "core/support/result.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace callheat {

// Each field is described, with its default, in core/options.cc or core/transforms.def.
struct options {
  options();

  bool disable, aggressive, summary, timing, audit_counts, dump_changed;
  std::string mode, throwing, functions, rank;
  std::uint64_t skip, limit;

  std::uint64_t min_count, min_function_count, coverage_percent, min_mispredict_percent;
  std::uint64_t max_targets;
  std::uint64_t call_min_share_percent, call_min_remaining_percent, call_max_targets;
  std::uint64_t table_min_share_percent, table_min_remaining_percent, table_max_targets;
  std::uint64_t guard_growth_percent;

  bool vtable_guards, index_guards, version_loops, caller_clones, keep_comdat;
  std::string peel_by;
  std::uint64_t inline_growth_percent, inline_max_size;
#define CALLHEAT_OPTIONAL_TRANSFORM(name, ...) bool name;
#include "core/transforms.def"

  bool heap, keep_gcda;
  std::string heap_allocator;
  std::uint64_t heap_min_bytes, clone_growth_percent;

  std::string train, profile, samples, log;

  bool promotes_calls() const { return !disable && (mode == "both" || mode == "calls"); }
  bool promotes_tables() const { return !disable && (mode == "both" || mode == "tables"); }
  // Whether the list of `functions`, if there is one, has either name.
  bool selects_function(std::string_view name, std::string_view assembler_name) const;
};

struct setting {
  std::string key;
  std::string value;  // Empty for a bare key.
};
setting split_setting(std::string_view key_equals_value);

// Later settings win over earlier ones, and all over the presets of `aggressive`.
result<options> parse_options(const std::vector<setting> &);

// Spells any text with only letters, digits and "/._,:+-"; the parser reads it back. That keeps a
// value whole through specs files, shells and GCC, which cuts a value at a second "=".
std::string escape_value(std::string_view);

struct option_help {
  std::string key, values, default_value, help;
};
std::vector<option_help> describe_options();

}  // namespace callheat
