#include "tool/build/workspace.h"

#include "core/support/ids.h"
#include "tool/support/cache.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"
#include "tool/support/temporary-directory.h"

#include <fcntl.h>
#include <format>
#include <sys/file.h>
#include <unistd.h>

namespace callheat {
namespace {

struct profile_part {
  const char *name;
  const char *extension;
};
constexpr profile_part profile_parts[] = {{"counts", ".counts"}, {"units", ".json"}};

constexpr const char *step_names[] = {"clean",       "instrument",    "train",
                                      "optimize",    "measure",       "stock-instrument",
                                      "stock-train", "stock-optimize"};

// One spelling for each directory, whether or not it exists yet.
fs::path normalize_directory(const fs::path &directory) {
  const fs::path path = fs::weakly_canonical(fs::absolute(directory));
  return path.has_filename() ? path : path.parent_path();
}

void copy_directory(const fs::path &from, const fs::path &to, fs::copy_options options = {}) {
  if (!fs::is_directory(from))
    return;
  fs::create_directories(to);
  fs::copy(from / "", to, fs::copy_options::recursive | fs::copy_options::copy_symlinks | options);
}

void check_destination(const fs::path &destination) {
  if (fs::exists(destination) && !fs::is_directory(destination))
    throw usage_error(std::format("--profile: {} is not a directory, which training requires",
                                  destination.string()));
  for (const profile_part &part : profile_parts) {
    const fs::path path = destination / part.name;
    if (fs::exists(path) &&
        (!fs::is_directory(path) || (!fs::is_empty(path) && !has_counts(destination))))
      throw usage_error(std::format("--profile: {} is not part of a profile and would be replaced; "
                                    "name another directory",
                                    path.string()));
  }
}

void move_unrelated_files(const fs::path &from, const fs::path &to, std::string_view extension) {
  if (!fs::is_directory(from) || !fs::is_directory(to))
    return;
  for (const fs::path &path : std::vector<fs::path>(fs::directory_iterator(from), {}))
    // A .lost file marks missing counts of the profile that is being replaced.
    if (path.extension() != extension && path.extension() != ".lost" &&
        !fs::exists(to / path.filename()))
      fs::rename(path, to / path.filename());
}

}  // namespace

workspace::workspace(const fs::path &destination) : destination_(normalize_directory(destination)) {
  check_destination(destination_);
  // An unwritable destination fails now, not after two builds.
  created_destination_ = fs::create_directories(destination_);
  if (access(destination_.c_str(), W_OK) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + destination.string());
  // The same on every run, since instrumented programs hold the path, and --resume runs them again.
  root_ = create_private_directory('-' + format_hex(hash_text(destination_.string())));
  lock_root();
  // A run that was killed has left its workspace behind.
  restore_backup();
  for (const fs::directory_entry &entry : fs::directory_iterator(root_))
    fs::remove_all(entry);
  fs::create_directory(get_log_directory());
  if (has_counts(destination_))
    for (const profile_part &part : profile_parts)
      copy_directory(destination_ / part.name, get_backup_directory() / part.name);
}

workspace::~workspace() {
  try {
    restore_backup();
    move_logs();
    fs::remove_all(root_);
  } catch (const fs::filesystem_error &error) {
    print_warning(
        std::format("{}; the files of this run stay in {}", error.what(), root_.string()));
  }
  close(lock_descriptor_);
}

void workspace::lock_root() {
  lock_descriptor_ = open(root_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(lock_descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw std::runtime_error(
        std::format("another callheat build is using {}", destination_.string()));
}

void workspace::restore_backup() const {
  if (!has_counts(destination_))
    copy_directory(get_backup_directory(), destination_, fs::copy_options::skip_existing);
}

void workspace::move_logs() const {
  if (fs::is_empty(get_log_directory())) {
    if (created_destination_)
      rmdir(destination_.c_str());  // Fails unless it is empty.
    return;
  }
  for (const std::string name : step_names)
    fs::remove(get_final_log_directory() / (name + ".log"));
  for (const char *name : {resume_runs_name, resume_packages_name, resume_profile_name})
    fs::remove(get_final_log_directory() / name);
  copy_directory(get_log_directory(), get_final_log_directory());
}

void workspace::discard_counts() const {
  for (const profile_part &part : profile_parts)
    fs::remove_all(get_profile_directory() / part.name);
}

void workspace::publish_profile() const {
  fs::create_directories(destination_);
  // Copying can fail halfway, so it is done beside the profile, and renames do the replacing.
  const temporary_directory staging(destination_);
  for (const profile_part &part : profile_parts)
    copy_directory(get_profile_directory() / part.name, staging / part.name);
  fs::create_directory(staging / "replaced");
  for (const profile_part &part : profile_parts) {
    const fs::path replaced = staging / "replaced" / part.name;
    if (fs::exists(destination_ / part.name))
      fs::rename(destination_ / part.name, replaced);
    if (fs::exists(staging / part.name))
      fs::rename(staging / part.name, destination_ / part.name);
    move_unrelated_files(replaced, destination_ / part.name, part.extension);
  }
}

}  // namespace callheat
