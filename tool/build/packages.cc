#include "tool/build/packages.h"

#include "tool/support/errors.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <ranges>

namespace callheat {
namespace {

bool is_package_name(std::string_view name) {
  constexpr std::string_view extensions[] = {".deb", ".udeb", ".ddeb", ".changes",     ".buildinfo",
                                             ".rpm", ".whl",  ".apk",  ".pkg.tar.zst", ".conda"};
  return !name.ends_with(".src.rpm") &&
         std::ranges::any_of(extensions, [&](auto extension) { return name.ends_with(extension); });
}

// Tools print a path after a space, a quote or a '>', and rpmbuild's may have spaces in it.
std::vector<std::string> find_package_names(const fs::path &text_file) {
  std::vector<std::string> names;
  std::ifstream stream(text_file);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("Wrote: "))
      names.push_back(line.substr(line.find(' ') + 1));
    std::ranges::replace_if(
        line, [](char letter) { return std::string_view("'\"`>\t\r").contains(letter); }, ' ');
    for (const auto word : line | std::views::split(' '))
      if (is_package_name(std::string_view(word)))
        names.emplace_back(std::from_range, word);
  }
  return names;
}

fs::path get_quarantine_path(const fs::path &package) { return package.string() + ".instrumented"; }

void rename_if_present(const fs::path &from, const fs::path &to) {
  if (fs::exists(from))
    fs::rename(from, to);
}

}  // namespace

void package_tracker::collect_packages(const fs::path &log, fs::file_time_type start) {
  std::vector<std::string> candidates = find_package_names(log);
  for (const std::string &name : find_package_names("debian/files")) {
    candidates.push_back("../" + name);
    candidates.push_back(fs::path("../" + name).replace_extension(".changes"));
  }
  for (const fs::directory_entry &entry : fs::directory_iterator("."))
    candidates.push_back(entry.path().filename());
  std::error_code error;
  for (const std::string &name : candidates)
    if (is_package_name(name) && fs::is_regular_file(name, error) &&
        fs::last_write_time(name) >= start)
      packages_.insert(fs::weakly_canonical(fs::absolute(name)));
}

void package_tracker::quarantine_packages() const {
  for (const fs::path &package : packages_)
    rename_if_present(package, get_quarantine_path(package));
}

void package_tracker::restore_packages() const {
  for (const fs::path &package : packages_)
    if (!fs::exists(package))
      rename_if_present(get_quarantine_path(package), package);
}

void package_tracker::remove_quarantined_packages() const {
  for (const fs::path &package : packages_)
    fs::remove(get_quarantine_path(package));
}

void package_tracker::warn_of_quarantined_packages() const {
  for (const fs::path &package : packages_)
    if (fs::exists(get_quarantine_path(package)))
      print_warning(std::format("{} may hold instrumented code, and is renamed to {}",
                                package.string(),
                                get_quarantine_path(package).filename().string()));
}

void package_tracker::save_list(const fs::path &file) const {
  std::string text;
  for (const fs::path &package : packages_)
    text += package.string() + '\0';
  unwrap_result(replace_file(file, text));
}

void package_tracker::load_list(const fs::path &file) {
  std::ifstream stream(file);
  for (std::string name; std::getline(stream, name, '\0');)
    packages_.insert(name);
}

}  // namespace callheat
