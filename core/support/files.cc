#include "core/support/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace callheat {

result<std::string> read_file(const fs::path &path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::not_supported)
    return make_failure(path.string() + ": not a regular file");
  if (error)
    return make_failure(path.string() + ": " + error.message());
  if (size > max_file_bytes)
    return make_failure(path.string() + ": larger than the limit of 2 GiB");
  std::string content(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(content.data(), static_cast<std::streamsize>(size)))
    return make_failure(path.string() + ": " + std::strerror(errno));
  return content;
}

result<> replace_file(const fs::path &path, std::string_view content) {
  if (const auto old = read_file(path); old && *old == content)
    return {};
  std::error_code error;
  if (path.has_parent_path())
    fs::create_directories(path.parent_path(), error);
  // Past RLIMIT_FSIZE, a write would kill the process and leave the temporary file.
  if (rlimit limit; getrlimit(RLIMIT_FSIZE, &limit) == 0 && content.size() > limit.rlim_cur)
    error = std::make_error_code(std::errc::file_too_large);
  const fs::path temporary = path.string() + ".tmp" + std::to_string(getpid());
  if (!error) {
    std::ofstream stream(temporary, std::ios::binary);
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    if (!stream)
      error.assign(errno, std::generic_category());
  }
  if (!error)
    fs::rename(temporary, path, error);
  if (!error)
    return {};
  const auto write_failure = make_failure("cannot write " + path.string() + ": " + error.message());
  fs::remove(temporary, error);
  return write_failure;
}

}  // namespace callheat
