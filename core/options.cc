#include "core/options.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <numeric>
#include <variant>

namespace callheat {
namespace {

struct flag {
  bool options::*field;
};
struct number {
  std::uint64_t options::*field;
  std::uint64_t low, high;
};
struct choice {
  std::string options::*field;
  std::string_view words;  // Separated by '|'.
};
struct text {
  std::string options::*field;
};

struct option_row {
  std::string_view key;
  std::variant<flag, number, choice, text> type;
  std::string_view default_value;
  std::string_view aggressive_value;  // Empty if `aggressive` leaves the default.
  std::string_view help;
};

constexpr std::uint64_t any = 1'000'000'000'000;

// clang-format off
constexpr option_row option_table[] = {
  {"disable", flag{&options::disable}, "off", "",
   "Transform nothing. GCC still gets the profile."},
  {"mode", choice{&options::mode, "both|calls|tables|none"}, "both", "",
   "Which indirect branches get guards."},
  {"aggressive", flag{&options::aggressive}, "off", "",
   "Move every threshold to its extreme and ignore the cost model. For testing."},
  {"functions", text{&options::functions}, "", "",
   "Change only these functions: source or assembler names, separated by commas."},
  {"throwing", choice{&options::throwing, "any|only|never"}, "any", "",
   "Promote only calls that can throw, or only those that cannot."},
  {"skip", number{&options::skip, 0, any}, "0", "",
   "Leave alone the first N sites that each compiler process would change. For bisecting."},
  {"limit", number{&options::limit, 0, any}, "1000000000000", "",
   "Stop after changing N sites in each compiler process; 0 changes nothing. For bisecting."},
  {"dump-changed", flag{&options::dump_changed}, "off", "",
   "Print each function to standard error after it changed."},
  {"summary", flag{&options::summary}, "off", "",
   "Print the sites and executions seen and optimized by each compiler process."},
  {"timing", flag{&options::timing}, "off", "",
   "Print the processor time and memory that callheat's passes took in each compiler process."},
  {"audit-counts", flag{&options::audit_counts}, "off", "",
   "Have the optimized program count its blocks, for `scripts/audit-counts`."},

  {"min-count", number{&options::min_count, 1, any}, "100", "1",
   "Executions that a target or case needs for a guard."},
  {"min-function-count", number{&options::min_function_count, 0, any}, "0", "",
   "Times that a function must have been entered for its sites to get guards."},
  {"coverage", number{&options::coverage_percent, 0, 100}, "99", "100",
   "Guard only the hottest sites that together hold this percentage of the program's indirect "
   "branches."},
  {"min-mispredict", number{&options::min_mispredict_percent, 0, 100}, "0", "",
   "Skip sites at which training mispredicted less than this percentage."},
  {"rank", choice{&options::rank, "count|mispredictions"}, "count", "",
   "What orders a site's targets."},
  {"max-targets", number{&options::max_targets, 1, 32}, "16", "32",
   "Most guards at any site, whatever its kind."},
  {"call-min-share", number{&options::call_min_share_percent, 0, 100}, "1", "0",
   "Percentage of a call's executions that a target needs."},
  {"call-min-remaining", number{&options::call_min_remaining_percent, 0, 100}, "5", "0",
   "Percentage that a target needs of the executions that earlier guards leave."},
  {"call-max-targets", number{&options::call_max_targets, 1, 32}, "16", "32",
   "Most guards at one call."},
  {"table-min-share", number{&options::table_min_share_percent, 0, 100}, "3", "0",
   "Percentage of a switch's executions that a case needs."},
  {"table-min-remaining", number{&options::table_min_remaining_percent, 0, 100}, "15", "0",
   "Percentage that a case needs of the executions that earlier guards leave."},
  {"table-max-targets", number{&options::table_max_targets, 1, 32}, "8", "32",
   "Most cases peeled from one switch."},
  {"guard-growth", number{&options::guard_growth_percent, 0, 10000}, "100", "10000",
   "Percentage by which the guards of calls, casts and switches, loop versions and dispatch copies "
   "together may grow a function. A function counts as at least 600 instructions."},

  {"vtable-guards", flag{&options::vtable_guards}, "on", "",
   "Guard a virtual call on the vtable's address when one class has the target."},
  {"index-guards", flag{&options::index_guards}, "on", "",
   "Guard a call through a constant table on its index."},
  {"version-loops", flag{&options::version_loops}, "on", "",
   "Copy a loop for each target of a call whose pointer does not change in it."},
  {"caller-clones", flag{&options::caller_clones}, "on", "",
   "Clone a small function for callers that each see other targets in it."},
  {"keep-comdat", flag{&options::keep_comdat}, "on", "",
   "When copies of an inline function differ, call the one that has the profile."},
  {"peel-by", choice{&options::peel_by, "auto|index|target"}, "auto", "",
   "Test for one index, or for all indices that share a block."},
  {"inline-growth", number{&options::inline_growth_percent, 0, 10000}, "30", "400",
   "Percentage by which callheat's inlining may grow the program, or a unit without LTO, which "
   "counts as at least 2000 instructions. 0 leaves inlining to GCC."},
  {"inline-max-size", number{&options::inline_max_size, 0, 100000}, "300", "1000",
   "Most estimated instructions that inlining one hot call may add."},

#define CALLHEAT_OPTIONAL_TRANSFORM(name, stage, kind, key, ...) \
  {key, flag{&options::name}, __VA_ARGS__},
#include "core/transforms.def"
  {"heap", flag{&options::heap}, "off", "",
   "Profile allocations, or hint them. `--heap` sets it."},
  {"heap-allocator", choice{&options::heap_allocator, "callheat|external"}, "callheat", "",
   "With `external`, link no allocator and hint only `new`, for tcmalloc to serve."},
  {"heap-min-bytes", number{&options::heap_min_bytes, 0, any}, "262144", "0",
   "Bytes that must be live on average in the contexts that one hint serves."},
  {"clone-growth", number{&options::clone_growth_percent, 0, 10000}, "5", "400",
   "Percentage by which clones for callers and heap contexts may grow the program."},

  {"keep-gcda", flag{&options::keep_gcda}, "off", "",
   "In a training build, also let libgcov write its .gcda files."},
  {"train", text{&options::train}, "", "",
   "Set by `flags generate`: instrument, and write the profile to this directory."},
  {"profile", text{&options::profile}, "", "",
   "Set by `flags use`: the prepared profile."},
  {"samples", text{&options::samples}, "", "",
   "Set by `flags use`: the sampled profile, if it is not the file of `-fauto-profile`."},
  {"log", text{&options::log}, "", "",
   "Set by `flags use`: the directory for the decisions that `report` shows."},
};
// clang-format on

bool contains_word(std::string_view list, char separator, std::string_view word) {
  return word.find(separator) == std::string::npos &&
         (separator + std::string(list) + separator)
                 .find(separator + std::string(word) + separator) != std::string::npos;
}

std::string describe_values(const flag &) { return "on|off"; }
std::string describe_values(const number &type) {
  return type.high == any ? std::format("{} or more", type.low)
                          : std::format("{} to {}", type.low, type.high);
}
std::string describe_values(const choice &type) { return std::string(type.words); }
std::string describe_values(const text &) { return "text"; }
std::string describe_values(const option_row &row) {
  return std::visit([](const auto &type) { return describe_values(type); }, row.type);
}

bool assign_value(options &into, const flag &type, std::string_view value) {
  into.*type.field = value.empty() || contains_word("on|yes|true|1", '|', value);
  return into.*type.field || contains_word("off|no|false|0", '|', value);
}

bool assign_value(options &into, const number &type, std::string_view value) {
  const auto [end, error] = std::from_chars(value.begin(), value.end(), into.*type.field);
  return error == std::errc() && end == value.end() && into.*type.field >= type.low &&
         into.*type.field <= type.high;
}

bool assign_value(options &into, const choice &type, std::string_view value) {
  into.*type.field = value;
  return contains_word(type.words, '|', value);
}

bool assign_value(options &into, const text &type, std::string_view value) {
  std::string &plain = into.*type.field = "";
  for (std::size_t at = 0; at < value.size(); at++) {
    const std::string_view digits = value.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool escaped =
        value[at] == '@' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    plain += escaped ? static_cast<char>(byte) : value[at];
    at += escaped ? 2 : 0;
  }
  return true;
}

bool assign_value(options &into, const option_row &row, std::string_view value) {
  return std::visit([&](const auto &type) { return assign_value(into, type, value); }, row.type);
}

std::size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); at++)
      diagonal = std::exchange(
          row[at], std::min({row[at] + 1, row[at - 1] + 1, diagonal + (character != to[at - 1])}));
  }
  return row.back();
}

result<> apply_setting(options &into, const setting &given) {
  const auto *nearest = std::min_element(
      std::begin(option_table), std::end(option_table), [&](const auto &a, const auto &b) {
        return compute_edit_distance(given.key, a.key) < compute_edit_distance(given.key, b.key);
      });
  if (nearest->key != given.key)
    return make_failure(
        std::format("unknown option '{}'; did you mean '{}'? 'callheat options' lists "
                    "them all",
                    given.key, nearest->key));
  if (!assign_value(into, *nearest, given.value))
    return make_failure(std::format("bad value '{}' for option '{}'; it takes {}", given.value,
                                    given.key, describe_values(*nearest)));
  return {};
}

}  // namespace

// NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): the table sets every field.
options::options() {
  for (const option_row &row : option_table)
    assign_value(*this, row, row.default_value);
}

bool options::selects_function(std::string_view name, std::string_view assembler_name) const {
  return functions.empty() || contains_word(functions, ',', name) ||
         contains_word(functions, ',', assembler_name);
}

setting split_setting(std::string_view word) {
  const std::size_t equals = std::min(word.find('='), word.size());
  return {std::string(word.substr(0, equals)),
          std::string(word.substr(std::min(equals + 1, word.size())))};
}

result<options> parse_options(const std::vector<setting> &settings) {
  options parsed;
  for (const setting &given : settings)
    if (const result<> applied = apply_setting(parsed, given); !applied)
      return std::unexpected(applied.error());
  for (const option_row &row : option_table)
    if (parsed.aggressive && !row.aggressive_value.empty() &&
        std::none_of(settings.begin(), settings.end(),
                     [&](const setting &given) { return given.key == row.key; }))
      assign_value(parsed, row, row.aggressive_value);
  return parsed;
}

std::string escape_value(std::string_view value) {
  std::string escaped;
  for (const char character : value) {
    const auto byte = static_cast<unsigned char>(character);
    const bool plain =
        byte < 128 &&
        (std::isalnum(byte) || std::string_view("/._,:+-").find(character) != std::string::npos);
    escaped += plain ? std::string(1, character) : std::format("@{:02x}", byte);
  }
  return escaped;
}

std::vector<option_help> describe_options() {
  std::vector<option_help> rows;
  for (const option_row &row : option_table)
    rows.push_back({std::string(row.key), describe_values(row), std::string(row.default_value),
                    std::string(row.help)});
  return rows;
}

}  // namespace callheat
