// SPDX-License-Identifier: MIT
// What the runtime asks of the C library and the loader. Each reference is weak, so that a program
// without a C library links.
//
// Each module carries an ELF note that leads to its `this_module`. Unlike a dynamic symbol, a note
// survives version scripts, RTLD_LOCAL and stripping.
#include "runtime/profile/runtime.h"

#include <gnu/libc-version.h>
#include <link.h>

#pragma weak dl_iterate_phdr
#pragma weak gnu_get_libc_version

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names, which a program may not define.
extern "C" {
[[gnu::weak]] extern char **__environ;
[[gnu::weak]] extern char __libc_single_threaded;
[[gnu::weak]] unsigned long __getauxval(unsigned long);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace callheat {

[[gnu::used]] module_state *this_module;

namespace {

struct note {
  ElfW(Nhdr) header;
  char name[12];
  std::int32_t distance;  // From this field to the module's `this_module`.
};

// The note's type: modules join only if they agree on the layout of the shared structures.
#define CALLHEAT_LAYOUT 5
#define CALLHEAT_VALUE_TEXT(macro) __STRING(macro)
asm(".set .Lcallheat_layout, " CALLHEAT_VALUE_TEXT(CALLHEAT_LAYOUT) R"(
       .pushsection .note.callheat, "a", %note
       .balign 4
       .long 9, 4, .Lcallheat_layout
       .asciz "callheat"
       .balign 4
       .long _ZN8callheat11this_moduleE - .
       .popsection)");

// The rest of `text` if it starts with `prefix`, else null.
const char *skip_prefix(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return nullptr;
  return text;
}

const module_state *find_module_in_notes(const char *next, const char *end) {
  const auto add_padding = [](std::size_t size) { return (size + 3) & ~std::size_t{3}; };
  while (next + sizeof(note) <= end) {
    const auto *found = reinterpret_cast<const note *>(next);
    if (found->header.n_type == CALLHEAT_LAYOUT && found->header.n_namesz == 9 &&
        skip_prefix(found->name, "callheat"))
      return *reinterpret_cast<module_state *const *>(
          reinterpret_cast<const char *>(&found->distance) + found->distance);
    next += sizeof found->header + add_padding(found->header.n_namesz) +
            add_padding(found->header.n_descsz);
  }
  return nullptr;
}

int survey_module(dl_phdr_info *module, std::size_t, void *data) {
  process_survey &survey = *static_cast<process_survey *>(data);
  const auto *in_libc = reinterpret_cast<const char *>(&gnu_get_libc_version);
  const auto *in_this_module = reinterpret_cast<const char *>(&survey_module);
  for (const auto &segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const auto *start = reinterpret_cast<const char *>(module->dlpi_addr + segment.p_vaddr);
    const char *end = start + segment.p_memsz;
    if (segment.p_type == PT_NOTE && segment.p_align <= 4 && !survey.process)
      if (const module_state *other = find_module_in_notes(start, end))
        survey.process = other->process;
    if (segment.p_type != PT_LOAD)
      continue;
    if (*module->dlpi_name && start <= in_libc && in_libc < end)
      survey.libc_code = {start, end};
    if (start <= in_this_module && in_this_module < end)
      survey.module_path = module->dlpi_name;
  }
  return 0;
}

unsigned long get_auxiliary_value(unsigned long type) {
  return &__getauxval ? __getauxval(type) : 0;
}

}  // namespace

process_survey survey_process() {
  process_survey survey{nullptr, ""};
  if (&dl_iterate_phdr)
    dl_iterate_phdr(survey_module, &survey);
  return survey;
}

// A static executable sets __environ before it runs its ifunc resolvers, and has no AT_BASE.
bool is_libc_initialized() { return &__environ && __environ && get_auxiliary_value(AT_BASE); }

const char *find_single_threaded_flag() {
  return &__libc_single_threaded ? &__libc_single_threaded : "\1";
}

const char *get_environment_variable(const char *name) {
  if (!&__environ || !__environ || get_auxiliary_value(AT_SECURE))
    return nullptr;
  for (char **entry = __environ; *entry; entry++)
    if (const char *rest = skip_prefix(*entry, name); rest && *rest == '=')
      return rest[1] ? rest + 1 : nullptr;
  return nullptr;
}

std::uint64_t get_process_token() {
  constexpr std::size_t random_byte_count = 16;
  const auto *random_bytes = reinterpret_cast<const void *>(get_auxiliary_value(AT_RANDOM));
  return random_bytes ? XXH64(random_bytes, random_byte_count, call_kernel(SYS_getpid)) : 0;
}

}  // namespace callheat
