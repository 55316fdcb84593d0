#include "tool/samples/elf-file.h"

#include <cstring>
#include <format>
#include <stdexcept>

namespace callheat {
namespace {

constexpr Dwfl_Callbacks session_callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};

}  // namespace

elf_file::elf_file(const fs::path &path)
    : path_(path), session_(dwfl_begin(&session_callbacks), dwfl_end) {
  if (std::error_code error; !fs::is_regular_file(path, error))
    throw std::runtime_error(path.string() + ": " +
                             (error ? error.message() : "not a regular file"));
  // With these arguments the load bias is 0.
  module_ = dwfl_report_elf(session_.get(), path.c_str(), fs::absolute(path).c_str(), -1, 0, true);
  if (!module_)
    throw std::runtime_error(std::format("{}: {}; expected an executable or a shared library",
                                         path.string(), dwfl_errmsg(-1)));
  dwfl_report_end(session_.get(), nullptr, nullptr);
  GElf_Addr bias = 0;
  elf_ = dwfl_module_getelf(module_, &bias);
  GElf_Ehdr header{};
  std::size_t segment_count = 0;
  if (!elf_ || !gelf_getehdr(elf_, &header) || elf_getphdrnum(elf_, &segment_count) != 0 ||
      (header.e_type != ET_EXEC && header.e_type != ET_DYN) || header.e_machine != EM_X86_64)
    throw std::runtime_error(path.string() + ": not an x86-64 executable or shared library");
  is_position_independent_ = header.e_type == ET_DYN;

  std::size_t size = 0;
  const char *const bytes = elf_rawfile(elf_, &size);
  content_ = {bytes, size};
  for (std::size_t index = 0; index < segment_count; index++)
    if (GElf_Phdr segment; gelf_getphdr(elf_, static_cast<int>(index), &segment) &&
                           segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
                           segment.p_filesz > 0 && segment.p_offset <= size)
      code_segments_.push_back(segment);
  if (code_segments_.empty())
    throw std::runtime_error(path.string() + ": has no code; give the binary itself, which names "
                                             "its separate debug file");
}

std::string elf_file::get_build_id() const {
  const unsigned char *bytes = nullptr;
  GElf_Addr address = 0;
  const int size = dwfl_module_build_id(module_, &bytes, &address);
  std::string text;
  for (int index = 0; index < size; index++)
    text += std::format("{:02x}", bytes[index]);
  return text;
}

bool elf_file::has_embedded_dwarf() const {
  std::size_t names_index = 0;
  elf_getshdrstrndx(elf_, &names_index);
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf_, section));)
    if (GElf_Shdr header; gelf_getshdr(section, &header))
      if (const char *name = elf_strptr(elf_, names_index, header.sh_name);
          name && std::strcmp(name, ".debug_info") == 0)
        return true;
  return false;
}

Dwarf *elf_file::get_dwarf() const {
  Dwarf_Addr bias = 0;
  if (Dwarf *dwarf = dwfl_module_getdwarf(module_, &bias))
    return dwarf;
  throw std::runtime_error(
      has_embedded_dwarf()
          ? std::format("{}: cannot read the debug information: {}", path_.string(),
                        dwfl_errmsg(-1))
          : path_.string() + ": has no debug information; build it with -g and do not strip it");
}

std::optional<std::uint64_t> elf_file::convert_to_address(std::uint64_t file_offset) const {
  for (const GElf_Phdr &segment : code_segments_)
    if (file_offset - segment.p_offset < segment.p_filesz)
      return file_offset - segment.p_offset + segment.p_vaddr;
  return std::nullopt;
}

std::string_view elf_file::get_code(std::uint64_t address) const {
  for (const GElf_Phdr &segment : code_segments_)
    if (const std::string_view code = content_.substr(segment.p_offset, segment.p_filesz);
        address - segment.p_vaddr < code.size())
      return code.substr(address - segment.p_vaddr);
  return {};
}

std::multimap<std::uint64_t, std::string_view> elf_file::list_function_symbols() const {
  std::multimap<std::uint64_t, std::string_view> symbols;
  const int symbol_count = dwfl_module_getsymtab(module_);
  for (int index = 1; index < symbol_count; index++) {
    GElf_Sym symbol{};
    GElf_Addr address = 0;
    const char *name =
        dwfl_module_getsym_info(module_, index, &symbol, &address, nullptr, nullptr, nullptr);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
      symbols.emplace(address, name);
  }
  return symbols;
}

}  // namespace callheat
