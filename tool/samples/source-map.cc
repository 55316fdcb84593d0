// libdw's own lookups search a whole unit for each address, so this walks each unit once instead.
#include "tool/samples/source-map.h"

#include "core/samples/sample-names.h"

#include <dwarf.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace callheat {
namespace {

// Bounds the recursion over namespaces, classes and blocks.
constexpr std::size_t max_die_depth = 2048;

// DW_AT_GNU_discriminator, of an inlined call. elfutils does not define it.
constexpr unsigned discriminator_attribute = 0x2136;

struct address_range {
  std::uint64_t begin;
  std::uint64_t end;
};

struct line_row {
  std::uint64_t address;
  std::uint32_t line;
  std::uint32_t discriminator;
};

// The next three follow DW_AT_abstract_origin and DW_AT_specification.
const char *get_string(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

std::uint32_t get_number(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value);
  return static_cast<std::uint32_t>(value);
}

bool follow_reference(Dwarf_Die &die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(&die, name, &attribute), &die) != nullptr;
}

// The DIE with the source location that GCC's line offsets are relative to. A lambda's operator()
// and an implicit member have none in DWARF; in GCC they have that of their class.
Dwarf_Die find_declaration(Dwarf_Die function) {
  if (get_number(&function, DW_AT_decl_line) != 0)
    return function;
  Dwarf_Die die = function;
  const auto follow_type = [&] {
    return follow_reference(die, DW_AT_type) && dwarf_peel_type(&die, &die) == 0;
  };
  return follow_reference(die, DW_AT_object_pointer) && follow_type() && follow_type() ? die
                                                                                       : function;
}

// Null if unknown. libdw's dwarf_decl_file aborts in a split unit.
const char *get_declaration_file(Dwarf_Die *declaration) {
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  Dwarf_Die unit;
  Dwarf_Files *files = nullptr;
  if (dwarf_formudata(dwarf_attr_integrate(declaration, DW_AT_decl_file, &attribute), &index) !=
          0 ||
      !dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
    return nullptr;
  return dwarf_filesrc(files, index, nullptr, nullptr);
}

// A local C++ function has no linkage name. GCC matches an inlined one by its source name.
std::string_view get_dwarf_name(Dwarf_Die *function) {
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name})
    if (const char *name = get_string(function, attribute))
      return name;
  return {};
}

// Sorted by address.
std::vector<line_row> read_line_rows(Dwarf_Die *unit) {
  std::vector<line_row> rows;
  Dwarf_Lines *lines = nullptr;
  std::size_t line_count = 0;
  if (dwarf_getsrclines(unit, &lines, &line_count) != 0)
    return rows;
  for (std::size_t index = 0; index < line_count; index++) {
    Dwarf_Line *line = dwarf_onesrcline(lines, index);
    Dwarf_Addr address = 0;
    int number = 0;
    unsigned discriminator = 0;
    bool ends_sequence = false;
    dwarf_lineaddr(line, &address);
    dwarf_lineno(line, &number);
    dwarf_linediscriminator(line, &discriminator);
    dwarf_lineendsequence(line, &ends_sequence);
    // Of the rows at one address, the last describes the instruction.
    if (!rows.empty() && rows.back().address == address)
      rows.pop_back();
    rows.push_back(
        {address, ends_sequence ? 0 : static_cast<std::uint32_t>(number), discriminator});
  }
  return rows;
}

class source_map_builder {
public:
  source_map_builder(const elf_file &binary, const std::set<std::uint64_t> &addresses,
                     source_map &map)
      : binary_(binary), addresses_(addresses), symbols_(binary.list_function_symbols()),
        map_(map) {}

  // `unit` has the ranges and the line table. With -gsplit-dwarf, `tree` is in the .dwo file.
  void add_unit(Dwarf_Die unit, Dwarf_Die tree) {
    if (!contains_sample(list_ranges(&unit)))
      return;
    if (!tree.addr)
      throw std::runtime_error(binary_.get_path().string() +
                               ": a .dwo file of its -gsplit-dwarf build is missing");
    const char *directory = get_string(&unit, DW_AT_comp_dir);
    unit_directory_ = directory ? directory : "";
    unit_scopes_ = {};
    visit_children(&tree, nullptr, 0, 0);
    const std::vector<line_row> rows = read_line_rows(&unit);
    for (const auto &[begin, interval] : unit_scopes_.get_intervals())
      add_positions({begin, interval.end}, interval.value, rows);
  }

private:
  // The linker moves the ranges of discarded functions to address 0 or 1.
  std::vector<address_range> list_ranges(Dwarf_Die *die) const {
    std::vector<address_range> ranges;
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &begin, &end)) > 0;)
      if (begin > 1 && begin < end && !binary_.get_code(begin).empty())
        ranges.push_back({begin, end});
    return ranges;
  }

  bool contains_sample(const std::vector<address_range> &ranges) const {
    return std::ranges::any_of(ranges, [&](const address_range &range) {
      const auto address = addresses_.lower_bound(range.begin);
      return address != addresses_.end() && *address < range.end;
    });
  }

  void visit_children(Dwarf_Die *parent, const function_scope *scope, std::size_t die_depth,
                      std::size_t inline_depth) {
    Dwarf_Die child;
    if (die_depth == max_die_depth || dwarf_child(parent, &child) != 0)
      return;
    do {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_subprogram)
        visit_children(&child, add_function(&child), die_depth + 1, 0);
      else if (tag != DW_TAG_inlined_subroutine)
        visit_children(&child, scope, die_depth + 1, inline_depth);
      else if (scope && inline_depth < max_inline_depth)
        visit_children(&child, add_inlined_function(&child, *scope), die_depth + 1,
                       inline_depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
  }

  // Null for a function without samples.
  const function_scope *add_function(Dwarf_Die *die) {
    const std::vector<address_range> ranges = list_ranges(die);
    if (!contains_sample(ranges))
      return nullptr;
    function_scope &scope = map_.scopes.emplace_back(describe_function(die));
    scope.root = &scope;
    scope.entry_address = ranges.front().begin;  // GCC lists the cold partition second.
    scope.symbol.name = choose_symbol_name(scope.entry_address, scope.symbol.name);
    assign_ranges(ranges, &scope);
    return &scope;
  }

  const function_scope *add_inlined_function(Dwarf_Die *die, const function_scope &caller) {
    function_scope inlined = describe_function(die);
    inlined.caller = &caller;
    inlined.root = caller.root;
    inlined.call = {(get_number(die, DW_AT_call_line) - caller.start_line) & line_offset_mask,
                    get_number(die, discriminator_attribute)};
    // GCC splits a function after it has read the profile, and may inline the part again.
    const bool is_own_part = inlined.call.line_offset == 0 &&
                             inlined.start_line == caller.start_line &&
                             inlined.symbol.file == caller.symbol.file &&
                             strip_suffixes(caller.symbol.name).contains(inlined.symbol.name);
    const function_scope *scope = is_own_part ? &caller : &map_.scopes.emplace_back(inlined);
    assign_ranges(list_ranges(die), scope);
    return scope;
  }

  void assign_ranges(const std::vector<address_range> &ranges, const function_scope *scope) {
    for (const address_range &range : ranges)
      unit_scopes_.assign_range(range.begin, range.end, scope);
  }

  function_scope describe_function(Dwarf_Die *die) {
    Dwarf_Die declaration = find_declaration(*die);
    return {
        {std::string(get_dwarf_name(die)), resolve_source_path(get_declaration_file(&declaration))},
        get_number(&declaration, DW_AT_decl_line)};
  }

  // GCC follows symbolic links before it compares source files.
  const std::string &resolve_source_path(const char *file) {
    const auto [entry, is_new] = source_paths_.try_emplace(file);
    if (is_new && file) {
      const fs::path path = file[0] == '/' ? fs::path(file) : unit_directory_ / file;
      std::error_code error;
      const fs::path resolved = fs::canonical(path, error);
      entry->second = error ? path.lexically_normal() : resolved;
    }
    return entry->second;
  }

  // Of several aliases, the one that DWARF names. Failing that, the last in alphabetical order,
  // because GCC compiles a constructor's or destructor's body as C2 or D2, with C1 or D1 an alias.
  std::string choose_symbol_name(std::uint64_t address, std::string_view dwarf_name) const {
    std::string_view best;
    for (auto [symbol, end] = symbols_.equal_range(address); symbol != end; ++symbol) {
      const std::string_view name = symbol->second.substr(0, symbol->second.find('@'));
      if (name.ends_with(".localalias") || name.contains(".callheat."))
        continue;
      if (strip_suffixes(name) == dwarf_name)
        return std::string(name);
      best = std::max(best, name);
    }
    return std::string(best.empty() ? dwarf_name : best);
  }

  void add_positions(address_range range, const function_scope *scope,
                     const std::vector<line_row> &rows) {
    if (scope->start_line == 0 || scope->symbol.name.empty())
      return;
    auto row = std::ranges::upper_bound(rows, range.begin, {}, &line_row::address);
    if (row != rows.begin())
      --row;
    for (; row != rows.end() && row + 1 != rows.end() && row->address < range.end; ++row)
      if (row->line != 0)
        map_.positions.assign_range(
            std::max(row->address, range.begin), std::min(row[1].address, range.end),
            {scope, {(row->line - scope->start_line) & line_offset_mask, row->discriminator}});
  }

  const elf_file &binary_;
  const std::set<std::uint64_t> &addresses_;
  std::multimap<std::uint64_t, std::string_view> symbols_;
  source_map &map_;
  fs::path unit_directory_;
  interval_map<const function_scope *> unit_scopes_;  // The innermost scope at each address.
  std::unordered_map<const char *, std::string> source_paths_;  // By libdw's string.
};

}  // namespace

source_map build_source_map(const elf_file &binary, const std::set<std::uint64_t> &addresses) {
  Dwarf *const dwarf = binary.get_dwarf();
  source_map map;
  source_map_builder builder(binary, addresses, map);
  Dwarf_Die unit, split_unit;
  std::uint8_t type = 0;
  for (Dwarf_CU *next = nullptr;
       dwarf_get_units(dwarf, next, &next, nullptr, &type, &unit, &split_unit) == 0;)
    if (type == DW_UT_compile || type == DW_UT_skeleton)
      builder.add_unit(unit, type == DW_UT_skeleton ? split_unit : unit);
  return map;
}

}  // namespace callheat
