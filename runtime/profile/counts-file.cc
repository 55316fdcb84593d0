// SPDX-License-Identifier: MIT
// The module's live counts file. A process takes the first of the module's numbered files that no
// other process uses, maps it, and counts on top of what it holds. So there are as many files as
// processes ran at once. The mapping keeps the file's lock after its descriptor is closed, and the
// kernel releases both however the process ends.
//
// Processes that do share a file can lose increments, but cannot damage it.
#include "runtime/profile/runtime.h"

#include <cstdio>
#include <sys/file.h>
#include <sys/utsname.h>

namespace callheat {
namespace {

// Further concurrent processes share files.
constexpr unsigned max_slot_count = 256;
constexpr std::uint64_t initial_record_capacity = 256;

live_header read_header(const descriptor &file) {
  live_header header = {};
  call_kernel(SYS_pread64, long{file}, &header, sizeof header, 0);
  return header;
}

layout_row make_layout_row(const module_image &image, const counter_row &row) {
  return {row.function, row.detail, row.size,
          static_cast<std::uint64_t>(row.counters - image.counters.data())};
}

live_layout compute_layout(const module_image &image) {
  const std::uint64_t counter_bytes = round_up_to_page(image.counters.size_bytes());
  live_layout layout{image.counter_rows.size(), counter_bytes, counter_bytes};
  for (const counter_row &row : image.counter_rows)
    layout.checksum = make_layout_row(image, row).add_to_checksum(layout.checksum);
  return layout;
}

// Allocates the first `size` bytes on disk, as a store to a hole in a full disk raises SIGBUS.
long allocate_file(const descriptor &file, std::uint64_t size) {
  const struct stat status = file.get_status();
  const auto old_size = static_cast<std::uint64_t>(status.st_size);
  if (old_size >= size && static_cast<std::uint64_t>(status.st_blocks) * S_BLKSIZE >= size)
    return 0;
  long error = size > old_size ? check_file_size(size) : 0;
  if (!error)
    do
      error = call_kernel(SYS_fallocate, long{file}, 0, 0, size);
    while (error == -EINTR);
  if (error != -EOPNOTSUPP)
    return error;
  static const char zeros[page_bytes] = {};
  error = 0;
  for (std::uint64_t offset = old_size; offset < size && !error; offset += page_bytes)
    error = file.write_bytes(offset, zeros, std::min(page_bytes, size - offset));
  return error || size <= old_size ? error : call_kernel(SYS_fdatasync, long{file});
}

void copy_module_name(const module_image &image, std::span<char> name) {
  char executable[PATH_MAX] = {};
  if (!*image.path)
    call_kernel(SYS_readlink, "/proc/self/exe", executable, sizeof executable - 1);
  const char *base = *image.path ? image.path : executable;
  for (const char *next = base; *next; next++)
    base = *next == '/' ? next + 1 : base;
  for (std::size_t index = 0; index + 1 < name.size() && base[index]; index++)
    name[index] = base[index];
}

long initialize_file(const module_state &module, const descriptor &file) {
  const live_layout &layout = module.file.layout;
  if (const long error = allocate_file(file, layout.get_record_offset(initial_record_capacity)))
    return error;
  const long address = file.map_range(0, layout.get_committed_offset());
  if (address < 0)
    return address;
  auto *header = reinterpret_cast<live_header *>(address);
  *header = {counts_magic, live_version, layout, initial_record_capacity};
  copy_module_name(module.image, header->module_name);
  auto *next_row = reinterpret_cast<layout_row *>(header + 1);
  for (const counter_row &row : module.image.counter_rows)
    *next_row++ = make_layout_row(module.image, row);
  return call_kernel(SYS_munmap, address, layout.get_committed_offset());
}

// The file appears complete or not at all. If another process creates it first, that one stays.
long create_file(const module_state &module, long directory, const file_name &name) {
  const file_name draft = make_draft_name();
  call_kernel(SYS_mkdirat, directory, "counts", 0777);
  const descriptor file(directory, draft.characters, O_RDWR | O_CREAT | O_EXCL);
  if (file < 0)
    return file;
  long error = initialize_file(module, file);
  if (!error) {
    error = call_kernel(SYS_renameat2, directory, draft.characters, directory, name.characters,
                        RENAME_NOREPLACE);
    if (error == -EINVAL || error == -ENOSYS)  // NFS has no such flag.
      error = call_kernel(SYS_linkat, directory, draft.characters, directory, name.characters, 0);
  }
  call_kernel(SYS_unlinkat, directory, draft.characters, 0);
  return error == -EEXIST ? 0 : error;
}

// Without locks, a file is free if the header names no owner, or a dead process of this host.
bool claim_by_owner(const descriptor &file) {
  const long address = static_cast<std::size_t>(file.get_status().st_size) < sizeof(live_header)
                           ? -EINVAL
                           : file.map_range(0, page_bytes);
  if (address < 0)
    return true;  // The caller finds out what is wrong with it.
  utsname system = {};
  call_kernel(SYS_uname, &system);
  const std::uint64_t host = XXH32(system.nodename, sizeof system.nodename, 0);
  std::uint64_t &word = reinterpret_cast<live_header *>(address)->owner;
  const std::uint64_t owner = load(word);
  const bool is_free =
      owner == 0 || (owner >> 32 == host && call_kernel(SYS_kill, owner & INT32_MAX, 0) == -ESRCH);
  const bool is_claimed =
      is_free && replace_if_equal(word, owner, host << 32 | call_kernel(SYS_getpid));
  call_kernel(SYS_munmap, address, page_bytes);
  return is_claimed;
}

bool claim_file(const descriptor &file) {
  const long error = call_kernel(SYS_flock, long{file}, LOCK_EX | LOCK_NB);
  return error == 0 || (error != -EWOULDBLOCK && claim_by_owner(file));
}

bool is_valid_file(const module_state &module, const descriptor &file) {
  const live_header header = read_header(file);
  return header.magic == counts_magic && header.version == live_version &&
         header.layout == module.file.layout && header.matches_size(file.get_status().st_size);
}

// Doubles the capacity until `record_count` records fit. `capacity` is what was reached.
long grow_file(const module_state &module, const descriptor &file, std::uint64_t record_count,
               std::uint64_t &capacity) {
  const long address = file.map_range(0, page_bytes);
  if (address < 0)
    return address;
  std::uint64_t &stored = reinterpret_cast<live_header *>(address)->record_capacity;
  long error = 0;
  while ((capacity = load(stored)) < record_count &&
         !(error = allocate_file(file, module.file.layout.get_record_offset(2 * capacity))))
    replace_if_equal(stored, capacity, 2 * capacity);
  call_kernel(SYS_munmap, address, page_bytes);
  return error;
}

// Null if memory has run out.
file_view *map_view(module_state &module, const descriptor &file, std::uint64_t capacity) {
  const live_layout &layout = module.file.layout;
  auto *view = module.process->memory.allocate<file_view>();
  const long address = view ? file.map_range(0, layout.get_record_offset(capacity)) : -ENOMEM;
  if (address < 0)
    return nullptr;
  *view = {reinterpret_cast<live_header *>(address),
           reinterpret_cast<live_record *>(address + layout.get_record_offset(0)), capacity,
           layout.get_record_offset(capacity)};
  return view;
}

// A signal handler that forks may return into a hook that holds a pointer into the parent's file.
// So the child replaces those mappings, and only its own children unmap them.
void retire_views(counts_file &file) {
  for (const file_view *view = file.retired_views; view; view = view->previous)
    call_kernel(SYS_munmap, view->header, view->size);
  for (const file_view *view = file.view; view; view = view->previous)
    map_anonymous(view->size, view->header);
  file.retired_views = file.view;
}

void map_counters(module_state &module, const descriptor &file) {
  const live_layout &layout = module.file.layout;
  module.file.is_counting_in_file =
      module.image.can_map_counters &&
      file.map_range(layout.get_counters_offset(), layout.counter_bytes,
                     module.image.counters.data()) >= 0;
}

// Room for this many records is set aside at the start, as a program that later changes its user
// or enters a sandbox cannot extend the file.
std::uint64_t count_reserved_records(const module_image &image) {
  std::uint64_t count = 2048;
  for (const unit_row &unit : image.units)
    count += 2 * unit.recording_site_count;
  return count;
}

long use_file(module_state &module, const descriptor &file, const file_name &name) {
  const live_header header = read_header(file);
  std::uint64_t capacity = header.record_capacity;
  if (const long error = allocate_file(file, header.layout.get_record_offset(capacity)))
    return error;
  if (const std::uint64_t count = header.record_count + count_reserved_records(module.image);
      count > capacity)
    grow_file(module, file, count, capacity);
  file_view *view = map_view(module, file, capacity);
  if (!view)
    return -ENOMEM;
  retire_views(module.file);
  module.file.view = view;
  module.file.name = name;
  module.file.inode = file.get_status().st_ino;
  module.file.is_full = module.file.is_shared = false;
  forget_records(module);
  if (header.is_discarding)
    restore_counts(module);
  flush_counters(module);
  map_counters(module, file);
  if (*module.image.path) {
    view->header->owner_token = get_process_token();
    view->header->owner_state = reinterpret_cast<std::uintptr_t>(&module);
  }
  // Build systems compare time stamps, which a store to a page that is already dirty leaves alone.
  call_kernel(SYS_utimensat, long{file}, 0, 0, 0);
  return 0;
}

// If `file` is still mapped from an earlier load of this library, resumes counting in it.
module_state *resume_unloaded_module(const module_state &module, const descriptor &file) {
  const live_header header = read_header(file);
  if (!header.owner_token || header.owner_token != get_process_token())
    return nullptr;
  auto *unloaded = reinterpret_cast<module_state *>(header.owner_state);
  if (!unloaded->is_closed || unloaded->file.inode != file.get_status().st_ino)
    return nullptr;
  unloaded->image = module.image;
  unloaded->file.is_counting_in_file = false;
  flush_counters(*unloaded);
  map_counters(*unloaded, file);
  return unloaded;
}

struct attachment {
  long error;
  module_state *resumed = nullptr;
};

attachment attach_free_slot(module_state &module) {
  const descriptor directory(AT_FDCWD, module.directory.characters, O_PATH | O_DIRECTORY);
  if (directory < 0)
    return {directory};
  file_name prefix = make_counts_name(module.image);
  prefix.append_hash(module.file.layout.checksum).append("-");
  unsigned slot = 0;
  for (unsigned attempt = 0; attempt < 4 * max_slot_count && slot <= max_slot_count; attempt++) {
    const bool is_shared = slot == max_slot_count;
    file_name name = prefix;
    name.append_number(is_shared ? call_kernel(SYS_getpid) % max_slot_count : slot);
    file_name moved_to = name;
    const descriptor file(directory, name.append(".counts").characters, O_RDWR | O_NOFOLLOW);
    if (file == -ENOENT) {
      if (const long error = create_file(module, directory, name))
        return {error};
    } else if (file == -EACCES) {  // It is another user's.
      slot++;
    } else if (file < 0) {
      return {file};
    } else if (!is_shared && !claim_file(file)) {
      if (module_state *resumed = resume_unloaded_module(module, file))
        return {0, resumed};
      slot++;
    } else if (is_valid_file(module, file)) {
      return {use_file(module, file, name)};
    } else if (!is_shared) {
      if (const long error =
              call_kernel(SYS_renameat, long{directory}, name.characters, long{directory},
                          moved_to.append(".unreadable").characters))
        return {error};
      report_damaged_file(module.directory, name, moved_to);
    }
  }
  return {-EBUSY};
}

}  // namespace

module_state &attach_counts_file(module_state &module) {
  module.file.layout = compute_layout(module.image);
  find_profile_directory(module.image, module.directory);
  attachment result{create_profile_directory(module.image, module.directory)};
  if (!result.error)
    result = attach_free_slot(module);
  if (result.error)
    report_lost_counts(module, result.error);
  return result.resumed ? *result.resumed : module;
}

bool replace_counts_file(module_state &module) {
  if (!module.file.is_counting_in_file)  // The parent flushes what it has counted.
    for (std::uint64_t &counter : module.image.counters)
      if (counter)
        store(counter, 0);
  if (!module.file.view)
    return false;
  module.file.is_shared = attach_free_slot(module).error != 0;
  return !module.file.is_shared;
}

const file_view *reserve_records(module_state &module, std::uint64_t record_count) {
  for (;;) {
    file_view *view = load(module.file.view);
    if (!view || view->record_capacity >= record_count)
      return view;
    if (load(module.file.is_full))
      return nullptr;
    const descriptor directory(AT_FDCWD, module.directory.characters, O_PATH | O_DIRECTORY);
    const descriptor file(directory, module.file.name.characters, O_RDWR | O_NOFOLLOW);
    std::uint64_t capacity = 0;
    const long error = directory < 0 ? long{directory}
                       : file < 0    ? long{file}
                       : file.get_status().st_ino != module.file.inode
                           ? -ESTALE
                           : grow_file(module, file, record_count, capacity);
    file_view *larger = error ? nullptr : map_view(module, file, capacity);
    if (!larger) {
      store(module.file.is_full, true);
      report_lost_counts(module, error ? error : -ENOMEM);
      return nullptr;
    }
    larger->previous = view;
    if (!replace_if_equal(module.file.view, view, larger))
      call_kernel(SYS_munmap, larger->header, larger->size);
  }
}

void flush_counters(module_state &module) {
  const file_view *view = load(module.file.view);
  if (!view || module.file.is_counting_in_file)
    return;
  auto *stored = reinterpret_cast<std::uint64_t *>(reinterpret_cast<char *>(view->header) +
                                                   module.file.layout.get_counters_offset());
  for (std::size_t index = 0; index < module.image.counters.size(); index++)
    if (load(module.image.counters[index]))
      add_atomically(stored[index], exchange_atomically(module.image.counters[index], 0));
}

}  // namespace callheat
