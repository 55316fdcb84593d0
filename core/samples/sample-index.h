// Answers "what did this call site call?" from a sampled profile of another build.
#pragma once

#include "core/samples/sample-names.h"
#include "core/samples/sample-profile.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace callheat {

// One level of an inline stack: a function's assembler name, and the location in it of the next
// level's call. Only the low 16 bits of the offset count, so a negative one may be cast.
struct sample_frame {
  std::string function;
  std::uint32_t line_offset;
  std::uint32_t discriminator;
  std::string file = {};  // Of the declaration, if known. Distinguishes static functions.
};

struct sampled_target {
  std::string name;  // Without suffixes.
  std::uint64_t count;
  bool ambiguous;  // The profile shows distinct functions, not just clones of one, by this name.
};

struct sampled_site {
  std::uint64_t count;                  // At least the sum of the targets' counts.
  std::vector<sampled_target> targets;  // Hottest first, then by name; never empty.
};

// Keeps no reference to the profile. Copies are cheap, and share their tables and caches.
class sample_index {
public:
  explicit sample_index(const sample_profile &);

  // The calls made at the innermost frame, summed over the instances of its function that share
  // the longest run of callers with this stack. A profile does not tell direct calls from
  // indirect ones, so a function that the same line calls directly can appear among the targets,
  // unless `is_direct_callee` says so of its stripped name.
  std::optional<sampled_site>
  site_at(const std::vector<sample_frame> &outermost_first,
          const std::function<bool(std::string_view)> &is_direct_callee = {}) const;

  // Whether the profile has an instance by this name. Debug information can lack the mangled name
  // of a local C++ function, whose inlined instances then go by its plain name.
  bool has_function(std::string_view name) const;

  // Whether any site has this function among its targets.
  bool is_target(std::string_view stripped_name) const;

  // The count of each location that has targets, once per instance, largest first.
  std::vector<std::uint64_t> site_counts() const;

private:
  struct tables;
  std::shared_ptr<tables> tables_;
};

}  // namespace callheat
