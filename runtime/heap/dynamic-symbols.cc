// SPDX-License-Identifier: MIT
#include "runtime/heap/dynamic-symbols.h"

#include "runtime/heap/system-calls.h"

#include <algorithm>

namespace callheat {
namespace {

class symbol_table {
public:
  explicit symbol_table(const dl_phdr_info &module) {
    const std::span segments(module.dlpi_phdr, module.dlpi_phnum);
    for (const ElfW(Phdr) &segment : segments)
      if (segment.p_type == PT_DYNAMIC)
        read_dynamic_section(module.dlpi_addr, segment.p_vaddr);
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(symbols_) - module.dlpi_addr;
    for (const ElfW(Phdr) &segment : segments)
      if (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz)
        protection = PROT_READ | (segment.p_flags & PF_W ? PROT_WRITE : 0) |
                     (segment.p_flags & PF_X ? PROT_EXEC : 0);
  }

  // Finds only a symbol that has an address.
  ElfW(Sym) * find_entry(const char *name, std::uint32_t hash) const {
    if (gnu_hash_table_)
      return find_by_gnu_hash(name, hash);
    const std::uint32_t symbol_count = sysv_hash_table_ ? sysv_hash_table_[1] : 0;
    for (std::uint32_t index = 0; index < symbol_count; index++)
      if (is_match(index, name))
        return &symbols_[index];
    return nullptr;
  }

  int protection = 0;

private:
  void read_dynamic_section(std::uintptr_t base, std::uintptr_t offset) {
    for (const auto *entry = reinterpret_cast<ElfW(Dyn) *>(base + offset); entry->d_tag; entry++) {
      // The loader relocates the entries unless the section is read-only, as the vDSO's is.
      const std::uintptr_t address = entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0);
      if (entry->d_tag == DT_SYMTAB)
        symbols_ = reinterpret_cast<ElfW(Sym) *>(address);
      else if (entry->d_tag == DT_STRTAB)
        names_ = reinterpret_cast<const char *>(address);
      else if (entry->d_tag == DT_GNU_HASH)
        gnu_hash_table_ = reinterpret_cast<const std::uint32_t *>(address);
      else if (entry->d_tag == DT_HASH)
        sysv_hash_table_ = reinterpret_cast<const std::uint32_t *>(address);
    }
  }

  bool is_match(std::uint32_t index, const char *name) const {
    const ElfW(Sym) &symbol = symbols_[index];
    if (!symbol.st_value || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
      return false;
    const char *rest = skip_prefix(names_ + symbol.st_name, name);
    return rest && !*rest;
  }

  // The table has four header words, a Bloom filter, the buckets, and a hash for each symbol whose
  // low bit marks the end of a chain.
  ElfW(Sym) * find_by_gnu_hash(const char *name, std::uint32_t hash) const {
    const std::uint32_t bucket_count = gnu_hash_table_[0];
    const std::uint32_t first_symbol = gnu_hash_table_[1];
    const std::uint32_t *buckets = gnu_hash_table_ + 4 + std::size_t{2} * gnu_hash_table_[2];
    for (std::uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
      const std::uint32_t chain_hash = buckets[bucket_count + index - first_symbol];
      if ((chain_hash ^ hash) <= 1 && is_match(index, name))
        return &symbols_[index];
      if (chain_hash & 1)
        break;
    }
    return nullptr;
  }

  ElfW(Sym) *symbols_ = nullptr;
  const char *names_ = nullptr;
  const std::uint32_t *gnu_hash_table_ = nullptr;
  const std::uint32_t *sysv_hash_table_ = nullptr;
};

std::uint32_t compute_gnu_hash(const char *name) {
  std::uint32_t hash = 5381;
  while (*name)
    hash = hash * 33 + static_cast<unsigned char>(*name++);
  return hash;
}

struct symbol_search {
  std::span<const char *const> names;
  std::span<symbol_binding> bindings;
  bool is_executable = true;  // The loader lists it first, then the libraries in search order.
};

int search_module(dl_phdr_info *module, std::size_t /*info_bytes*/, void *data) {
  auto &search = *static_cast<symbol_search *>(data);
  const symbol_table table(*module);
  for (std::size_t index = 0; index < search.names.size(); index++) {
    symbol_binding &binding = search.bindings[index];
    ElfW(Sym) *entry =
        binding.entry ? nullptr : table.find_entry(search.names[index], binding.name_hash);
    if (!entry)
      continue;
    if (!binding.address)
      binding.address = module->dlpi_addr + entry->st_value;
    if (search.is_executable) {
      binding.is_defined_by_executable = entry->st_shndx != SHN_UNDEF;
    } else if (entry->st_shndx != SHN_UNDEF) {
      binding.library_path = module->dlpi_name;
      binding.library_base = module->dlpi_addr;
      binding.entry = entry;
      binding.entry_protection = table.protection;
    }
  }
  search.is_executable = false;
  return 0;
}

}  // namespace

std::uintptr_t symbol_binding::get_library_definition() const {
  if (!entry)
    return 0;
  const std::uintptr_t definition = library_base + entry->st_value;
  return ELF64_ST_TYPE(entry->st_info) == STT_GNU_IFUNC
             ? reinterpret_cast<std::uintptr_t (*)()>(definition)()
             : definition;
}

void find_symbols(std::span<const char *const> names, std::span<symbol_binding> bindings) {
  for (std::size_t index = 0; index < names.size(); index++)
    bindings[index] = {compute_gnu_hash(names[index])};
  symbol_search search{names, bindings};
  dl_iterate_phdr(search_module, &search);
}

bool redirect_symbols(std::span<const symbol_binding> bindings,
                      std::span<const std::uintptr_t> targets) {
  std::uintptr_t start = UINTPTR_MAX;
  std::uintptr_t end = 0;
  int protection = 0;
  for (const symbol_binding &binding : bindings)
    if (binding.entry) {
      start = std::min(start, reinterpret_cast<std::uintptr_t>(binding.entry) & -system_page_bytes);
      end = std::max(end, reinterpret_cast<std::uintptr_t>(binding.entry + 1));
      protection = binding.entry_protection;
    }
  if (!end || invoke_system_call(SYS_mprotect, start, end - start, protection | PROT_WRITE) != 0)
    return false;
  for (std::size_t index = 0; index < bindings.size(); index++)
    if (const symbol_binding &binding = bindings[index]; binding.entry)
      binding.entry->st_value = targets[index] - binding.library_base;
  invoke_system_call(SYS_mprotect, start, end - start, protection);
  return true;
}

}  // namespace callheat
