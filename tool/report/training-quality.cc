#include "tool/report/training-quality.h"

#include "tool/report/text-format.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace callheat {
namespace {

constexpr std::size_t max_listed_files = 3;

bool is_system_header(std::string_view path) {
  return path.starts_with('/') &&
         (path.contains("/usr/include/") || path.contains("/include/c++/"));
}

void add_function(code_totals &totals, const trained_function &function) {
  totals.function_count++;
  totals.size += function.info.self.size;
}

}  // namespace

source_location get_function_location(const trained_function &function) {
  const function_info &info = function.info;
  if (info.line != 0)
    return {(*function.files)[info.file], info.line};
  if (!info.sites.empty())
    return {(*function.files)[info.sites.front().file], info.sites.front().line};
  return {};
}

training_quality compute_training_quality(const program_profile &profile) {
  // An inline function can have several bodies, of which the linker keeps one.
  std::unordered_map<id, const trained_function *> hottest_bodies;
  for (const auto &[key, function] : profile.functions)
    if (function.info.self.size > 0 && !is_system_header(get_function_location(function).file)) {
      const trained_function *&body = hottest_bodies[function.info.names.front()];
      if (!body || function.counts.weight > body->counts.weight)
        body = &function;
    }

  training_quality quality;
  std::map<std::string_view, code_totals> totals_by_file;
  std::set<std::string_view> executed_files;
  for (const auto &[name, function] : hottest_bodies) {
    const std::string_view file = get_function_location(*function).file;
    add_function(quality.all, *function);
    add_function(totals_by_file[file], *function);
    if (function->counts.weight > 0) {
      add_function(quality.executed, *function);
      executed_files.insert(file);
    }
  }
  for (const auto &[file, totals] : totals_by_file)
    if (!file.empty() && !executed_files.contains(file))
      quality.unexecuted_files.push_back({std::string(file), totals});
  std::ranges::stable_sort(quality.unexecuted_files, std::greater<>(),
                           [](const unexecuted_file &file) { return file.totals.size; });
  return quality;
}

std::string format_training_quality(const training_quality &quality) {
  std::string text =
      std::format("training: {} of {} functions ran ({:.1f}%), with {:.1f}% of the code\n",
                  quality.executed.function_count, quality.all.function_count,
                  100 * compute_share(quality.executed.function_count, quality.all.function_count),
                  100 * compute_share(quality.executed.size, quality.all.size));
  if (quality.unexecuted_files.empty())
    return text;
  text += "largest source files that did not run:";
  for (const unexecuted_file &file : quality.unexecuted_files | std::views::take(max_listed_files))
    text += std::format(" {} ({:.1f}% of the code),", replace_control_characters(file.path),
                        100 * compute_share(file.totals.size, quality.all.size));
  if (quality.unexecuted_files.size() > max_listed_files)
    return text + std::format(" and {} more\n", quality.unexecuted_files.size() - max_listed_files);
  text.back() = '\n';
  return text;
}

}  // namespace callheat
