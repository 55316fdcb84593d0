// An executable or shared library, read through elfutils. Addresses are those of the file, as
// `nm` prints them.
#pragma once

#include "core/support/files.h"

#include <elfutils/libdwfl.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace callheat {

class elf_file {
public:
  // Throws unless `path` is a linked x86-64 ELF file.
  explicit elf_file(const fs::path &path);

  const fs::path &get_path() const { return path_; }
  bool is_position_independent() const { return is_position_independent_; }

  // In hexadecimal; empty if the file has none.
  std::string get_build_id() const;

  // Whether the file itself has debug information, as opposed to a separate debug file.
  bool has_embedded_dwarf() const;

  // From the file or from its separate debug file. Throws if there is none.
  Dwarf *get_dwarf() const;

  // Nothing if `file_offset` is not in an executable segment.
  std::optional<std::uint64_t> convert_to_address(std::uint64_t file_offset) const;

  // The bytes from `address` to the end of its executable segment; empty if it is in none.
  std::string_view get_code(std::uint64_t address) const;

  // The names of the functions at each address. Aliases share an address.
  std::multimap<std::uint64_t, std::string_view> list_function_symbols() const;

private:
  fs::path path_;
  std::unique_ptr<Dwfl, void (*)(Dwfl *)> session_;
  Dwfl_Module *module_ = nullptr;
  Elf *elf_ = nullptr;
  std::string_view content_;
  std::vector<GElf_Phdr> code_segments_;
  bool is_position_independent_ = false;
};

}  // namespace callheat
