#include "tool/report/source-lines.h"

#include "core/samples/text-lines.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

namespace callheat {
namespace {

using nlohmann::json;

constexpr std::int64_t context_lines = 2;
constexpr std::size_t max_line_bytes = 200;
constexpr std::uintmax_t max_source_bytes = 64 << 20;
constexpr std::size_t max_searched_entries = 200000;

using line_requests = std::map<std::string, std::set<std::int64_t>>;

void collect_requests(const json &value, line_requests &requests) {
  if (value.is_object() && value.contains("file") && value.value("line", std::int64_t{0}) > 0)
    for (std::int64_t offset = -context_lines; offset <= context_lines; offset++)
      requests[value["file"]].insert(value["line"].get<std::int64_t>() + offset);
  else if (value.is_structured())
    for (const json &element : value)
      collect_requests(element, requests);
}

std::size_t count_common_trailing_components(const fs::path &a, const fs::path &b) {
  const std::vector<fs::path> first(a.begin(), a.end()), second(b.begin(), b.end());
  return static_cast<std::size_t>(
      std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first -
      first.rbegin());
}

// A profile names files as the compiler's command line did, relative to an unknown directory.
class source_finder {
public:
  explicit source_finder(const fs::path &directory) : directory_(fs::canonical(directory)) {}

  std::optional<fs::path> find_file(const fs::path &name) {
    if (is_usable(directory_ / name))
      return directory_ / name;
    if (!std::exchange(has_index_, true))
      build_index();
    std::optional<fs::path> best;
    std::size_t best_length = 0;
    for (auto [file, end] = files_by_name_.equal_range(name.filename()); file != end; ++file)
      if (const std::size_t length = count_common_trailing_components(name, file->second);
          length >= best_length) {
        best = length > best_length ? std::optional(file->second) : std::nullopt;  // A tie.
        best_length = length;
      }
    return best && is_usable(*best) ? best : std::nullopt;
  }

private:
  // A profile may come from someone else, and a report may be published. So a file outside
  // `directory_` is read only if it is a source file that every user may read.
  bool is_usable(const fs::path &path) const {
    std::error_code error;
    const fs::path resolved = fs::canonical(path, error);
    if (error || !fs::is_regular_file(resolved, error) ||
        fs::file_size(resolved, error) > max_source_bytes)
      return false;
    if (std::mismatch(directory_.begin(), directory_.end(), resolved.begin(), resolved.end())
            .first == directory_.end())
      return true;
    constexpr std::string_view extensions[] = {".c",   ".cc",  ".cpp", ".cxx", ".c++",
                                               ".C",   ".h",   ".hh",  ".hpp", ".hxx",
                                               ".tcc", ".inc", ".def", ".y",   ".l"};
    return (fs::status(resolved, error).permissions() & fs::perms::others_read) !=
               fs::perms::none &&
           (std::ranges::contains(extensions, resolved.extension().native()) ||
            resolved.native().contains("/include/"));
  }

  void build_index() {
    std::error_code error;
    fs::recursive_directory_iterator entry(directory_,
                                           fs::directory_options::skip_permission_denied, error);
    for (std::size_t count = 0; !error && entry != fs::end(entry) && count < max_searched_entries;
         entry.increment(error), count++)
      if (entry->path().filename().native().starts_with('.'))
        entry.disable_recursion_pending();  // Such as .git, and quilt's copies in .pc.
      else
        files_by_name_.emplace(entry->path().filename(), entry->path());
  }

  fs::path directory_;
  bool has_index_ = false;
  std::multimap<std::string, fs::path> files_by_name_;
};

}  // namespace

json read_source_lines(const json &view, const fs::path &source_directory) {
  line_requests requests;
  collect_requests(view, requests);
  source_finder finder(source_directory);
  json sources = json::object();
  for (const auto &[name, line_numbers] : requests) {
    const std::optional<fs::path> path = finder.find_file(name);
    const std::string content = path ? read_file(*path).value_or("") : "";
    std::string_view rest = content;
    for (std::int64_t number = 1; !rest.empty() && number <= *line_numbers.rbegin(); number++)
      if (const std::string_view line = take_line(rest); line_numbers.contains(number))
        sources[name][std::to_string(number)] = line.substr(0, max_line_bytes);
  }
  return sources;
}

}  // namespace callheat
