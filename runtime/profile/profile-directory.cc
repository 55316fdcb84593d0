// SPDX-License-Identifier: MIT
// The profile directory, apart from the live counts files: its path, the units' indexes, and the
// reports of counts that cannot be stored.
#include "runtime/profile/runtime.h"

#include <cstring>
#include <sys/resource.h>
#include <sys/uio.h>

#pragma weak strerrordesc_np

namespace callheat {
namespace {

void create_parent_directories(path_text path) {
  for (std::size_t length = 1; length <= path.size; length++)
    if (const char next = path.characters[length]; next == '/' || next == 0) {
      path.characters[length] = 0;
      call_kernel(SYS_mkdir, path.characters, 0777);
      path.characters[length] = next;
    }
}

long write_unit_index(const descriptor &directory, const unit_row &unit) {
  file_name name;
  name.append("units/").append_hash(unit.index_hash).append(".json");
  if (struct stat status = {};
      call_kernel(SYS_newfstatat, long{directory}, name.characters, &status, 0) == 0 &&
      static_cast<std::uint64_t>(status.st_size) == unit.index_size)
    return 0;
  if (const long error = check_file_size(unit.index_size))
    return error;
  for (const char *part : {"counts", "units"})
    if (const long error = call_kernel(SYS_mkdirat, long{directory}, part, 0777);
        error && error != -EEXIST)
      return error;
  const file_name draft = make_draft_name();
  const descriptor file(directory, draft.characters, O_WRONLY | O_CREAT | O_EXCL);
  if (file < 0)
    return file;
  long error = file.write_bytes(0, unit.index, unit.index_size);
  // A network file system reports a full disk only when a descriptor is closed.
  if (const long duplicate = error ? -1 : call_kernel(SYS_dup, long{file}); duplicate >= 0)
    error = call_kernel(SYS_close, duplicate);
  if (!error)
    error = call_kernel(SYS_renameat, long{directory}, draft.characters, long{directory},
                        name.characters);
  if (error)
    call_kernel(SYS_unlinkat, long{directory}, draft.characters, 0);
  return error;
}

// One system call, so that the lines of concurrent processes do not interleave.
void print_message(const char *prefix, const path_text &directory, const fixed_text<320> &suffix) {
  fixed_text<64> start;
  start.append("callheat: ").append(prefix);
  const iovec parts[] = {{start.characters, start.size},
                         {const_cast<char *>(directory.characters), directory.size},
                         {const_cast<char *>(suffix.characters), suffix.size}};
  call_kernel(SYS_writev, 2, parts, std::size(parts));
}

// Leaves a record of the loss for the tool. Returns false if an earlier process has left the same.
bool mark_lost_run(module_state &module, long error) {
  if (const file_view *view = load(module.file.view))
    return exchange_atomically(view->header->error_number, -error) == 0;
  file_name name = make_counts_name(module.image);
  name.append_number(-error).append(".lost");
  const descriptor directory(AT_FDCWD, module.directory.characters, O_PATH | O_DIRECTORY);
  call_kernel(SYS_mkdirat, long{directory}, "counts", 0777);
  return descriptor(directory, name.characters, O_WRONLY | O_CREAT | O_EXCL) != -EEXIST;
}

}  // namespace

void find_profile_directory(const module_image &image, path_text &directory) {
  const char *chosen = get_environment_variable("CALLHEAT_PROFILE");
  const char *path = chosen ? chosen : image.units.front().directory;
  directory.clear();
  if (*path != '/')
    if (const long size = call_kernel(SYS_getcwd, directory.characters, PATH_MAX - 1); size > 0) {
      directory.size = size - 1;
      directory.append("/");
    }
  directory.append(path);
}

long create_profile_directory(const module_image &image, const path_text &path) {
  if (path.is_full())
    return -ENAMETOOLONG;
  if (call_kernel(SYS_access, path.characters, F_OK) == -ENOENT)
    create_parent_directories(path);
  const descriptor directory(AT_FDCWD, path.characters, O_PATH | O_DIRECTORY);
  if (directory < 0)  // ENOENT would hide why the directory could not be created.
    return directory == -ENOENT ? call_kernel(SYS_mkdir, path.characters, 0777) : long{directory};
  for (const unit_row &unit : image.units)
    if (const long error = write_unit_index(directory, unit))
      return error;
  return 0;
}

file_name make_counts_name(const module_image &image) {
  std::uint64_t module_hash = 0;
  for (const unit_row &unit : image.units)
    module_hash += unit.index_hash;
  file_name name;
  return name.append("counts/").append_hash(module_hash).append("-");
}

file_name make_draft_name() {
  file_name name;
  const std::uint64_t thread = mix_hash(get_process_token(), call_kernel(SYS_gettid));
  return name.append("counts/").append_hash(thread).append(".draft");
}

// Writing past RLIMIT_FSIZE would kill the program with SIGXFSZ.
long check_file_size(std::uint64_t size) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  call_kernel(SYS_getrlimit, RLIMIT_FSIZE, &limit);
  return size > std::min<std::uint64_t>(limit.rlim_cur, max_live_file_bytes) ? -EFBIG : 0;
}

void report_lost_counts(module_state &module, long error) {
  if (!mark_lost_run(module, error) || exchange_atomically(module.process->has_reported_loss, true))
    return;
  fixed_text<320> cause;
  cause.append(": ");
  if (const char *description = &strerrordesc_np ? strerrordesc_np(-error) : nullptr)
    cause.append(description);
  else
    cause.append("error ").append_number(-error);
  print_message(module.file.view ? "cannot add all of this run to the profile in "
                                 : "cannot add this run to the profile in ",
                module.directory, cause.append("\n"));
}

void report_damaged_file(const path_text &directory, const file_name &name,
                         const file_name &moved_to) {
  fixed_text<320> text;
  text.append("/").append(name.characters).append(": the file is truncated or damaged; moved to ");
  print_message("", directory, text.append(moved_to.characters).append("\n"));
}

}  // namespace callheat
