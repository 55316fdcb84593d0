#include "tool/samples/binary-matching.h"

#include "tool/support/errors.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace callheat {
namespace {

constexpr std::size_t max_listed_files = 3;

// Older versions of perf pad a short id with zeros.
bool are_build_ids_equal(std::string_view recorded, std::string_view actual) {
  return !actual.empty() && recorded.starts_with(actual) &&
         recorded.find_first_not_of('0', actual.size()) == recorded.npos;
}

std::vector<std::size_t> find_sampled_files(const perf_recording &recording,
                                            const auto &predicate) {
  std::vector<std::size_t> indices;
  for (std::size_t index = unmapped_file_index + 1; index < recording.files.size(); index++)
    if (recording.files[index].sample_count > 0 && predicate(recording.files[index]))
      indices.push_back(index);
  return indices;
}

std::string describe_sampled_files(const perf_recording &recording) {
  std::vector<std::size_t> indices =
      find_sampled_files(recording, [](const recorded_file &) { return true; });
  if (indices.empty())
    return "it has no samples in any mapped file";
  std::ranges::stable_sort(indices, std::greater<>(),
                           [&](std::size_t index) { return recording.files[index].sample_count; });
  std::string text = "the most sampled files are";
  for (const std::size_t index : indices | std::views::take(max_listed_files))
    text +=
        std::format(" {} ({}),", recording.files[index].path, recording.files[index].sample_count);
  text.pop_back();
  return text;
}

// Without mapping events, only the addresses of a position-dependent executable are known.
std::vector<sampled_binary> match_without_mappings(const std::string &origin,
                                                   const std::vector<fs::path> &paths) {
  std::vector<sampled_binary> binaries;
  if (paths.size() == 1)
    binaries.push_back({elf_file(paths.front()), {unmapped_file_index}});
  if (binaries.empty() || binaries.front().file.is_position_independent())
    throw std::runtime_error(origin + ": has no PERF_RECORD_MMAP events, so load addresses are "
                                      "unknown; print it with 'perf script --show-mmap-events'");
  return binaries;
}

// By build id, else by path, else by file name.
std::vector<std::size_t> match_binary(const perf_recording &recording, const std::string &origin,
                                      const elf_file &binary,
                                      std::optional<fs::file_time_type> recording_time) {
  const std::string build_id = binary.get_build_id();
  std::vector<std::size_t> indices = find_sampled_files(recording, [&](const recorded_file &file) {
    return are_build_ids_equal(file.build_id, build_id);
  });
  if (!indices.empty())
    return indices;
  const fs::path path = fs::canonical(binary.get_path());
  indices =
      find_sampled_files(recording, [&](const recorded_file &file) { return file.path == path; });
  const bool is_newer =
      !indices.empty() && recording_time && fs::last_write_time(path) > *recording_time;
  if (indices.empty())
    indices = find_sampled_files(recording, [&](const recorded_file &file) {
      const fs::path name = fs::path(file.path).filename();
      return name == path.filename() || name == binary.get_path().filename();
    });
  constexpr const char *advice = "give a copy of the binary that ran, or record again";
  for (const std::size_t index : indices)
    if (const std::string &recorded = recording.files[index].build_id; !recorded.empty())
      throw std::runtime_error(
          std::format("{}: its build id is {}, but {} recorded {}; {}", binary.get_path().string(),
                      build_id.empty() ? "missing" : build_id, origin, recorded, advice));
  if (is_newer)
    throw std::runtime_error(std::format("{}: was modified after {} was recorded; {}",
                                         binary.get_path().string(), origin, advice));
  return indices;
}

std::vector<elf_file> open_recorded_files(const perf_recording &recording) {
  std::vector<elf_file> files;
  for (const std::size_t index : find_sampled_files(
           recording, [](const recorded_file &file) { return file.path.starts_with('/'); }))
    try {
      if (elf_file file(recording.files[index].path); file.has_embedded_dwarf())
        files.push_back(std::move(file));
    } catch (const std::runtime_error &) {
      continue;  // Anonymous memory, or a file that only the recording machine has.
    }
  return files;
}

}  // namespace

std::vector<sampled_binary> match_binaries(const perf_recording &recording,
                                           const std::string &origin,
                                           const std::vector<fs::path> &paths,
                                           std::optional<fs::file_time_type> recording_time) {
  if (std::ranges::all_of(recording.files, [](const auto &file) { return file.sample_count == 0; }))
    throw std::runtime_error(origin + ": the recording has no samples");
  if (recording.files.size() == 1)
    return match_without_mappings(origin, paths);

  std::vector<elf_file> files = paths.empty() ? open_recorded_files(recording)
                                              : std::vector<elf_file>(paths.begin(), paths.end());
  if (files.empty())
    throw std::runtime_error(
        std::format("{}: no sampled file is here with debug information; build with -g, and name "
                    "the binaries with --binary; {}",
                    origin, describe_sampled_files(recording)));
  std::vector<sampled_binary> binaries;
  std::vector<bool> is_matched(recording.files.size());
  std::vector<fs::path> unsampled_paths;
  for (elf_file &file : files) {
    std::vector<std::size_t> indices = match_binary(recording, origin, file, recording_time);
    if (indices.empty())
      unsampled_paths.push_back(file.get_path());
    // A library may be named twice, through its symbolic links.
    std::erase_if(indices, [&](std::size_t index) { return is_matched[index]; });
    for (const std::size_t index : indices)
      is_matched[index] = true;
    if (!indices.empty())
      binaries.push_back({std::move(file), std::move(indices)});
  }
  for (const fs::path &path : unsampled_paths) {
    const std::string message = std::format("{}: has no samples in {}; {}", origin, path.string(),
                                            describe_sampled_files(recording));
    if (binaries.empty())
      throw std::runtime_error(message);
    print_warning(message);
  }
  return binaries;
}

}  // namespace callheat
