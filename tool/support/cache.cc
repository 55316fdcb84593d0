#include "tool/support/cache.h"

#include "core/options.h"
#include "core/support/ids.h"
#include "tool/support/errors.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>
#include <format>
#include <fstream>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace callheat {
namespace {

constexpr std::time_t seconds_per_hour = 3600;
constexpr std::time_t prune_interval_seconds = seconds_per_hour;
constexpr std::time_t max_idle_seconds = seconds_per_hour * 24 * 30;
// A build may still be using a more recent entry, so the size limit does not evict it.
constexpr std::time_t min_idle_seconds = seconds_per_hour * 24;
constexpr std::uintmax_t max_cache_bytes = std::uintmax_t{1} << 30;

// By cache_kind. The plugin recognizes its own arguments by the word "callheat" in their paths.
constexpr std::string_view entry_prefixes[] = {"callheat-build-", "callheat-profile-",
                                               "callheat-report-"};
constexpr std::string_view staging_prefix = ".callheat-";
constexpr char use_stamp_name[] = "last-use";

// fakeroot interposes geteuid and stat, so both the user and the owner come from the kernel.
uid_t get_kernel_uid() { return getauxval(AT_EUID); }

bool is_owned_directory(const fs::path &path, int stat_flags = 0, mode_t forbidden_modes = 0) {
  struct stat status = {};
  return syscall(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, stat_flags) == 0 &&
         S_ISDIR(status.st_mode) && status.st_uid == get_kernel_uid() &&
         !(status.st_mode & forbidden_modes);
}

fs::path get_path_variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool is_plain_absolute_path(const fs::path &path) {
  return path.is_absolute() && escape_value(path.string()) == path.string();
}

bool create_writable_directory(const fs::path &directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  return fs::is_directory(directory, error) && access(directory.c_str(), W_OK) == 0;
}

fs::path select_cache_directory() {
  if (const fs::path configured = get_path_variable("CALLHEAT_CACHE"); !configured.empty()) {
    fs::path directory = fs::absolute(configured);
    if (!is_plain_absolute_path(directory) || !create_writable_directory(directory))
      throw std::runtime_error(std::format(
          "CALLHEAT_CACHE: {} must be a writable directory whose path needs no shell quoting",
          directory.string()));
    return directory;
  }
  // Package builds have a HOME that does not exist, and sudo may keep another user's.
  fs::path base = get_path_variable("XDG_CACHE_HOME");
  if (const fs::path home = get_path_variable("HOME"); base.empty() && is_owned_directory(home))
    base = home / ".cache";
  if (is_plain_absolute_path(base) && create_writable_directory(base) && is_owned_directory(base) &&
      create_writable_directory(base / "callheat"))
    return base / "callheat";
  return create_private_directory("");
}

void touch_file(const fs::path &path) {
  std::ofstream(path).close();
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

struct entry_usage {
  std::time_t last_use = 0;
  std::uintmax_t byte_count = 0;
  fs::path path;
};

// Access times count, since a configured tree goes on reading a specs file without the tool.
entry_usage measure_entry(const fs::path &entry) {
  entry_usage usage{.path = entry};
  struct stat status = {};
  std::error_code error;
  for (fs::recursive_directory_iterator next(entry, error), end; next != end; next.increment(error))
    if (lstat(next->path().c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      usage.last_use = std::max({usage.last_use, status.st_atime, status.st_mtime});
      usage.byte_count += status.st_blocks * S_BLKSIZE;
    }
  if (!usage.last_use && lstat(entry.c_str(), &status) == 0)
    usage.last_use = status.st_mtime;
  return usage;
}

bool is_entry_name(std::string_view name) {
  return name.starts_with(staging_prefix) ||
         std::ranges::any_of(entry_prefixes, [&](std::string_view prefix) {
           return name.starts_with(prefix) && name.size() == prefix.size() + format_hex(0).size();
         });
}

void prune_cache() {
  const std::time_t now = std::time(nullptr);
  const fs::path stamp = get_cache_directory() / "callheat-last-prune";
  if (struct stat status = {};
      stat(stamp.c_str(), &status) == 0 && std::abs(now - status.st_mtime) < prune_interval_seconds)
    return;
  touch_file(stamp);
  std::vector<entry_usage> entries;
  for (const fs::directory_entry &entry : fs::directory_iterator(get_cache_directory()))
    if (entry.is_directory() && is_entry_name(entry.path().filename().string()))
      entries.push_back(measure_entry(entry.path()));
  std::ranges::sort(entries, std::greater(), &entry_usage::last_use);
  std::uintmax_t total_bytes = 0;
  for (const entry_usage &entry : entries) {
    total_bytes += entry.byte_count;
    if (now - entry.last_use <=
        (total_bytes > max_cache_bytes ? min_idle_seconds : max_idle_seconds))
      continue;
    // Renamed first, so that no process finds a partial entry.
    const fs::path removed =
        get_cache_directory() / (std::string(staging_prefix) + entry.path.filename().string());
    std::error_code ignored;
    fs::rename(entry.path, removed, ignored);
    fs::remove_all(removed, ignored);
  }
}

}  // namespace

fs::path create_private_directory(const std::string &suffix) {
  const fs::path base = get_path_variable("TMPDIR");
  fs::path directory = (is_plain_absolute_path(base) && fs::is_directory(base) ? base : "/tmp") /
                       std::format("callheat-{}{}", get_kernel_uid(), suffix);
  if (mkdir(directory.c_str(), 0700) != 0 && errno != EEXIST)
    throw std::system_error(errno, std::generic_category(), "cannot create " + directory.string());
  // The name is predictable, and whoever can write here decides what the compiler runs.
  if (!is_owned_directory(directory, AT_SYMLINK_NOFOLLOW, S_IWGRP | S_IWOTH))
    throw std::runtime_error(std::format(
        "{} is not owned by uid {}, or is group- or world-writable; remove it or set TMPDIR",
        directory.string(), get_kernel_uid()));
  return directory;
}

const fs::path &get_cache_directory() {
  static const fs::path directory = select_cache_directory();
  return directory;
}

fs::path get_cache_entry(cache_kind kind, std::uint64_t key) {
  return get_cache_directory() /
         (std::string(entry_prefixes[std::to_underlying(kind)]) + format_hex(key));
}

bool reuse_cache_entry(const fs::path &entry) {
  if (!fs::is_directory(entry))
    return false;
  touch_file(entry / use_stamp_name);
  return true;
}

void commit_cache_entry(const fs::path &staging, const fs::path &entry) {
  // Another user may compile with these files, as under `sudo make install`.
  fs::permissions(staging, fs::status(get_cache_directory()).permissions());
  std::error_code error;
  fs::rename(staging, entry, error);
  if (!reuse_cache_entry(entry))
    throw std::system_error(error, "cannot create " + entry.string());
  prune_cache();
}

}  // namespace callheat
