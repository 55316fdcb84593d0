// What the plugin did or declined at one site. Remarks, the summary and the report all word it
// from this one value.
#pragma once

#include "core/support/record.h"
#include "core/support/result.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace callheat {

enum class action : std::uint8_t {
#define CALLHEAT_ACTION(name, ...) name,
#include "core/transforms.def"
};

// What the guard of a promoted call or a peeled case compares.
enum class guard_operand : std::uint8_t { none, address, vtable, index, target };

struct decision {
  action what = action::promote;
  std::string subject;  // What was acted on, such as "call to add".
  std::string detail;   // How it was done, or why not.
  bool done = false;
  std::uint64_t count = 0;         // Executions, or bytes for a clone or hint.
  std::uint64_t site_count = 0;    // Of the whole site; 0 if `count` is no part of one.
  std::uint64_t size = 0;          // Estimated instructions added.
  std::uint64_t site = 0;          // Equal for the decisions at one copy of a site.
  std::uint64_t trained_site = 0;  // Its id in the profile, if it has one.
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  guard_operand operand = guard_operand::none;
  CALLHEAT_FIELDS(what, subject, detail, done, count, site_count, size, site, trained_site,
                  function, file, line, operand)
};

// The decisions of one compiler process, and how its functions met the profile.
struct decision_log {
  std::vector<decision> decisions;
  std::uint64_t functions_matched = 0;
  std::uint64_t functions_changed = 0;
  std::uint64_t functions_unknown = 0;
  std::uint64_t size = 0;                        // Estimated instructions before any change.
  std::vector<std::uint64_t> matched_functions;  // The keys of the unchanged functions.
  CALLHEAT_FIELDS(decisions, functions_matched, functions_changed, functions_unknown, size,
                  matched_functions)
};

const char *get_plural_name(action);
// Such as "by vtable".
const char *get_message(guard_operand);

// Such as "promoted call to add in main by address (400 of 1000, 40%)".
std::string describe_decision(const decision &);

std::string write_decision_log(const decision_log &);
result<decision_log> parse_decision_log(std::string_view);

struct branch_totals {
  std::uint64_t sites = 0, sites_optimized = 0;
  std::uint64_t executions = 0, executions_optimized = 0;
};
branch_totals sum_branch_totals(const std::vector<decision> &, action promote_or_peel);

// A few lines, each ending in a newline.
std::string summarize_decisions(const std::vector<decision> &);

}  // namespace callheat
