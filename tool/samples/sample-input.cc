#include "tool/samples/sample-input.h"

#include "core/samples/sample-names.h"
#include "core/samples/text-lines.h"
#include "tool/samples/binary-matching.h"
#include "tool/samples/perf-command.h"
#include "tool/support/errors.h"
#include "tool/support/packed-profile.h"
#include "tool/support/temporary-directory.h"

#include <algorithm>
#include <format>
#include <fstream>

namespace callheat {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;

// Appends up to `chunk_bytes` to `content`. Returns false at the end of the stream.
bool read_chunk(std::istream &stream, std::string &content) {
  const std::size_t old_size = content.size();
  content.resize(old_size + chunk_bytes);
  stream.read(content.data() + old_size, chunk_bytes);
  content.resize(old_size + static_cast<std::size_t>(stream.gcount()));
  return content.size() > old_size;
}

void read_remainder(std::istream &stream, std::string &content, const fs::path &path) {
  std::error_code not_regular;
  const std::uintmax_t file_size = fs::file_size(path, not_regular);
  do {
    if (content.size() > max_file_bytes || (!not_regular && file_size > max_file_bytes))
      throw std::runtime_error(path.string() + ": larger than the limit of 2 GiB");
  } while (read_chunk(stream, content));
}

// `buffer` has the start of the text. Memory is independent of the number of samples.
perf_recording read_perf_script(std::istream &stream, std::string buffer, const fs::path &path) {
  perf_script_parser parser;
  std::size_t line_number = 0;
  for (bool has_more = true; has_more;) {
    has_more = read_chunk(stream, buffer);
    // A final CR may be the first half of a CRLF.
    const std::size_t complete_size =
        has_more ? buffer.find_last_of("\r\n", buffer.size() - 1 - buffer.ends_with('\r')) + 1
                 : buffer.size();
    const std::string lines = normalize_spaces(std::string_view(buffer).substr(0, complete_size));
    buffer.erase(0, complete_size);
    for (std::string_view rest = lines; !rest.empty();) {
      line_number++;
      if (const result<> added = parser.add_line(take_line(rest)); !added)
        throw std::runtime_error(
            std::format("{}:{}: {}", path.string(), line_number, added.error().message));
    }
    if (buffer.size() > 16 * chunk_bytes)
      throw std::runtime_error(std::format("{}:{}: line longer than the limit of 1 MiB",
                                           path.string(), line_number + 1));
  }
  return parser.take_recording();
}

sample_profile load_recording(std::istream &stream, std::string start, const fs::path &path,
                              const std::vector<fs::path> &binaries) {
  const std::string origin = path.string();
  const bool is_regular = fs::is_regular_file(path);
  perf_recording recording;
  if (!is_perf_data(start)) {
    recording = read_perf_script(stream, std::move(start), path);
  } else if (is_regular) {
    // A path such as /dev/stdin names another file in the child process.
    recording = read_perf_data(fs::canonical(path), origin);
  } else {
    const temporary_directory directory;
    read_remainder(stream, start, path);
    unwrap_result(replace_file(directory / "perf.data", start));
    recording = read_perf_data(directory / "perf.data", origin);
  }
  const auto recording_time = is_regular ? std::optional(fs::last_write_time(path)) : std::nullopt;
  sample_profile profile =
      convert_recording(recording, match_binaries(recording, origin, binaries, recording_time));
  if (profile.functions.empty())
    throw std::runtime_error(origin + ": no sample is in code that was compiled with -g");
  return profile;
}

void warn_of_unmatched_forms(const sample_profile &profile, const std::string &origin) {
  if (profile.has_probe_numbers)
    print_warning(origin + ": has pseudo-probe numbers in place of line offsets, so its counts "
                           "match the wrong lines; profile a build without "
                           "-fpseudo-probe-for-profiling");
  for (const auto &[symbol, function] : profile.functions)
    if (is_demangled(symbol.name))
      return print_warning(std::format("{}: function name '{}' is demangled, and only assembler "
                                       "names match; create the profile without demangling",
                                       origin, symbol.name.substr(0, 100)));
}

}  // namespace

bool is_sampled_profile(const fs::path &path) {
  std::error_code error;
  return fs::exists(path, error) && !fs::is_directory(path, error) && !is_packed_profile(path);
}

sample_profile load_samples(const fs::path &path, const std::vector<fs::path> &binaries) {
  if (std::error_code error; fs::is_directory(path, error) || is_packed_profile(path))
    throw std::runtime_error(path.string() + ": is not a sampled profile; give it to --profile");
  std::ifstream stream(path, std::ios::binary);
  if (!stream)
    throw std::system_error(errno, std::generic_category(), path.string());
  std::string content;
  read_chunk(stream, content);
  if (is_perf_data(content) || is_perf_script(content))
    return load_recording(stream, std::move(content), path, binaries);
  // Binary data that is not AutoFDO's is rejected by its start, however long it is.
  if (content.starts_with("adcg") || !content.contains('\0'))
    read_remainder(stream, content, path);
  sample_profile profile = unwrap_result(parse_samples(content, path.string()));
  warn_of_unmatched_forms(profile, path.string());
  return profile;
}

void merge_sampled_profiles(const std::vector<fs::path> &inputs,
                            const std::vector<std::uint64_t> &weights,
                            const std::vector<fs::path> &binaries, const fs::path &output) {
  sample_profile sum;
  for (std::size_t index = 0; index < inputs.size(); index++) {
    if (fs::exists(inputs[index]) && !is_sampled_profile(inputs[index]))
      throw std::runtime_error(inputs[index].string() +
                               ": an instrumented profile cannot be merged with a sampled one");
    add_sample_profile(sum, load_samples(inputs[index], binaries), weights[index]);
  }
  unwrap_result(replace_file(output, write_afdo(sum)));
}

}  // namespace callheat
