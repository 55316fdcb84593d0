#include "core/support/files.h"

#include "gimple/gcov/gcov-input.h"

#include "compat/versions.h"

#include "gimple/inspect/walk.h"

#include <regex.h>

namespace callheat {
namespace {

static_assert(gcda_magic == GCOV_DATA_MAGIC && gcda_function_tag == GCOV_TAG_FUNCTION &&
              gcda_summary_tag == GCOV_TAG_OBJECT_SUMMARY &&
              get_gcda_counter_tag(gcov_array::time) == GCOV_TAG_FOR_COUNTER(GCOV_TIME_PROFILER));

gcda_function describe_function(cgraph_node *node, const function_profile *profile) {
  gcda_function entry{static_cast<std::uint32_t>(node->profile_id), 16, 1, profile};
  if (!has_body(node))
    return entry;
  function *body = DECL_STRUCT_FUNCTION(node->decl);
  entry.max_counters += 2 * static_cast<std::size_t>(n_edges_for_fn(body));
  for (const gimple *statement : list_statements(body)) {
    const tree_code code =
        is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
    entry.max_counters += 4;
    entry.max_histograms +=
        is_gimple_call(statement) || code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR;
  }
  return entry;
}

// Makes GCC read its counts again, from a temporary file.
void load_gcda(const std::string &gcda) {
  std::error_code error;
  std::string path = (fs::temp_directory_path(error) / "callheatXXXXXX.gcda").string();
  const int suffix_length = strlen(".gcda");
  const int file = mkstemps(path.data(), suffix_length);
  const bool is_written =
      file >= 0 && write(file, gcda.data(), gcda.size()) == static_cast<ssize_t>(gcda.size());
  if (is_written) {
    profile_data_prefix = nullptr;
    coverage_init(path.substr(0, path.size() - suffix_length).c_str());
  } else {
    inform(UNKNOWN_LOCATION, "callheat: cannot write %s: %m; compiling without the profile",
           path.c_str());
  }
  if (file >= 0) {
    close(file);
    unlink(path.c_str());
  }
}

}  // namespace

// Extended regular expressions, separated by semicolons. GCC reports an invalid one.
struct source_filter::pattern_list {
  explicit pattern_list(const char *option) {
    for (const auto part : std::string_view(option ? option : "") | std::views::split(';'))
      if (regex_t pattern;
          !part.empty() && regcomp(&pattern, std::string(std::from_range, part).c_str(),
                                   REG_EXTENDED | REG_NOSUB) == 0)
        patterns.push_back(pattern);
  }
  pattern_list(const pattern_list &) = delete;
  pattern_list &operator=(const pattern_list &) = delete;
  ~pattern_list() {
    for (regex_t &pattern : patterns)
      regfree(&pattern);
  }

  bool matches_path(const char *path) const {
    return std::ranges::any_of(patterns, [&](const regex_t &pattern) {
      return regexec(&pattern, path, 0, nullptr, 0) == 0;
    });
  }

  std::vector<regex_t> patterns;
};

source_filter::source_filter()
    : excluded_(std::make_unique<pattern_list>(flag_profile_exclude_files)),
      included_(std::make_unique<pattern_list>(flag_profile_filter_files)) {}

source_filter::~source_filter() = default;

bool source_filter::excludes_function(tree decl) const {
  const char *path = DECL_SOURCE_FILE(decl);
  return path && (excluded_->matches_path(path) ||
                  (!included_->patterns.empty() && !included_->matches_path(path)));
}

bool reads_gcov_counts() {
  return flag_branch_probabilities && !flag_test_coverage && !profile_arc_flag &&
         !flag_auto_profile;
}

void supply_gcov_counts(
    const std::vector<std::pair<cgraph_node *, const function_profile *>> &functions,
    std::uint64_t min_peak) {
  init_node_map(true);  // Gives each function the ident that the profile pass will ask for.
  del_node_map();
  std::vector<gcda_function> entries;
  for (const auto &[node, profile] : functions)
    entries.push_back(describe_function(node, profile));
  load_gcda(write_gcda(get_gcov_version(), entries, min_peak));
}

}  // namespace callheat
