// The lines that matter, as perf prints them:
//
//   PERF_RECORD_MMAP2 PID/TID: [0xSTART(0xLENGTH) @ 0xOFFSET DEVICE INODE GENERATION]: r-xp PATH
//   PERF_RECORD_MMAP2 PID/TID: [0xSTART(0xLENGTH) @ 0xOFFSET <BUILD_ID>]: r-xp PATH
//   PERF_RECORD_FORK(PID:TID):(PARENT_PID:PARENT_TID)
//   PERF_RECORD_COMM exec: NAME:PID/TID
//   [COMM] [PID[/TID]] [TIME:] [PERIOD] [EVENT:] IP [SYMBOL] [(DSO)] [0xFROM/0xTO/FLAGS]...
//
// Branch records are listed newest first.
#include "core/samples/perf-script.h"

#include "core/samples/text-lines.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <optional>

namespace callheat {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view event_prefix = "PERF_RECORD_";
constexpr std::size_t max_quoted_bytes = 60;
constexpr std::size_t max_fork_depth = 32;

// Linux maps no code below 0x10000, so a shorter number is another field.
constexpr std::size_t min_address_digits = 5;

// Removes a number, with or without "0x", from the start of `text`.
std::optional<std::uint64_t> take_number(std::string_view &text, int base) {
  if (base == 16 && text.starts_with("0x"))
    text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc())
    return std::nullopt;
  text = {end, text.end()};
  return value;
}

// Removes `text` up to the first `marker`, and the number that follows.
std::optional<std::uint64_t> take_number_after(std::string_view &text, std::string_view marker,
                                               int base) {
  const std::size_t position = text.find(marker);
  if (position == npos)
    return std::nullopt;
  text.remove_prefix(position + marker.size());
  return take_number(text, base);
}

std::string_view take_field(std::string_view &text) {
  const std::string_view field = text.substr(0, text.find_first_of(blanks));
  text = trim_blanks(text.substr(field.size()));
  return field;
}

std::optional<std::uint64_t> parse_address(std::string_view field) {
  if (field.size() < min_address_digits || field.find_first_of("0123456789") == npos)
    return std::nullopt;
  const std::optional<std::uint64_t> address = take_number(field, 16);
  return field.empty() ? address : std::nullopt;
}

struct branch_record {
  std::uint64_t source;
  std::uint64_t target;
};

struct sample_fields {
  std::optional<std::uint64_t> thread_id;
  std::optional<std::uint64_t> address;
  std::vector<branch_record> branches;
};

result<std::vector<branch_record>> parse_branches(std::string_view text) {
  std::vector<branch_record> branches;
  while (!text.empty()) {
    const std::string_view record = text;
    const auto source = take_number(text, 16);
    // With the field `dso`, each address is followed by "(PATH)".
    const auto target = take_number_after(text, text.starts_with('(') ? ")/" : "/", 16);
    if (!source || !target || !(text.starts_with('/') || text.starts_with('(')))
      return make_failure(std::format("expected a branch record '0xFROM/0xTO/FLAGS', found '{}'",
                                      record.substr(0, max_quoted_bytes)));
    branches.push_back({*source, *target});
    if (text.starts_with('('))
      text.remove_prefix(std::min(text.find(")/"), text.size()));
    take_field(text);
  }
  return branches;
}

// perf's text does not name its fields. The instruction pointer is the last hexadecimal number
// before the DSO and the branch records, and the pid is the first decimal number before that.
result<sample_fields> parse_sample(std::string_view text) {
  sample_fields sample;
  std::optional<std::uint64_t> first_number;
  bool is_after_dso = false;
  text = trim_blanks(text);
  while (!text.empty() && !text.starts_with("0x")) {
    std::string_view field = take_field(text);
    is_after_dso |= field.starts_with('(') && sample.address;
    if (is_after_dso)
      continue;
    if (field.ends_with(':')) {
      sample.address.reset();  // The time or the event, which precede the address.
      sample.thread_id = first_number;
    } else if (const auto address = parse_address(field)) {
      sample.address = address;
      sample.thread_id = first_number;
    }
    if (const auto number = take_number(field, 10);
        !first_number && (field.empty() || field.starts_with('/')))
      first_number = number;
  }
  result<std::vector<branch_record>> branches = parse_branches(text);
  if (!branches)
    return std::unexpected(branches.error());
  sample.branches = std::move(*branches);
  return sample;
}

}  // namespace

bool is_perf_data(std::string_view content) { return content.starts_with("PERFILE2"); }

bool is_perf_script(std::string_view content) {
  constexpr std::size_t inspected_bytes = 1 << 16;
  const std::string start = normalize_spaces(content.substr(0, inspected_bytes));
  for (std::string_view rest = start; !rest.empty();) {
    const std::string_view line = trim_blanks(take_line(rest));
    if (line.empty() || line.starts_with('#'))
      continue;
    if (line.contains(event_prefix))
      return true;
    // In a recording with call chains, the event ends the line and the addresses follow it.
    if (line.ends_with(':') && line.contains(": ") && rest.starts_with('\t'))
      return true;
    // Each line of LLVM's text format ends in a count, and maybe a comment.
    const std::string_view code = trim_blanks(line.substr(0, line.find(" #")));
    if (const std::size_t colon = code.rfind(':');
        colon != npos && code.find_first_not_of(" \t0123456789", colon + 1) == npos)
      return false;
    const result<sample_fields> sample = parse_sample(code);
    return sample && (sample->address || !sample->branches.empty());
  }
  return false;
}

result<> perf_script_parser::add_line(std::string_view line) {
  const std::string_view text = trim_blanks(line);
  if (text.empty() || text.starts_with('#'))
    return {};
  if (const std::size_t event = text.find(event_prefix); event != npos)
    return add_event(text.substr(event + event_prefix.size()));
  if (line.starts_with('\t'))
    return make_failure("found a call chain; print the recording with 'perf script -G'");
  return add_sample(text);
}

result<> perf_script_parser::add_event(std::string_view event) {
  if (event.starts_with("MMAP"))
    return add_mapping(event);
  if (event.starts_with("COMM exec")) {
    event.remove_prefix(std::min(event.rfind(':'), event.size()));
    if (const auto pid = take_number_after(event, ":", 10))
      address_spaces_by_thread_.erase(*pid);
  } else if (event.starts_with("FORK")) {
    const auto pid = take_number_after(event, "(", 10);
    const auto thread_id = take_number_after(event, ":", 10);
    const auto parent_pid = take_number_after(event, "(", 10);
    if (!pid || !thread_id || !parent_pid)
      return make_failure("expected 'PERF_RECORD_FORK(PID:TID):(PID:TID)'");
    address_space *space = &get_address_space(*parent_pid);
    if (*pid != *parent_pid)
      space = &address_spaces_.emplace_back(
          address_space{{}, space->mappings.get_intervals().empty() ? space->parent : space});
    address_spaces_by_thread_[*thread_id] = space;
  }
  return {};
}

result<> perf_script_parser::add_mapping(std::string_view event) {
  const auto pid = take_number_after(event, " ", 10);  // The kernel's is -1.
  const auto start = take_number_after(event, "[", 16);
  const auto length = take_number_after(event, "(", 16);
  const auto offset = take_number_after(event, "@ ", 16);
  const std::size_t end = event.find("]: ");
  if (!start || !length || !offset || end == npos)
    return make_failure("expected 'PERF_RECORD_MMAP2 PID/TID: [START(LENGTH) @ OFFSET ...]: "
                        "PROTECTION PATH'");
  std::string_view build_id = trim_blanks(event.substr(0, end));
  build_id = build_id.starts_with('<') ? build_id.substr(1, build_id.size() - 2) : "";
  std::string_view path = event.substr(end + 3);
  take_field(path);

  const auto [file, is_new] = file_indices_.try_emplace({std::string(path), std::string(build_id)},
                                                        recording_.files.size());
  if (is_new)
    recording_.files.push_back({std::string(path), std::string(build_id)});
  const mapping added{file->second, *start - *offset};
  latest_mappings_.assign_range(*start, *start + *length, added);
  if (pid)
    get_address_space(*pid).mappings.assign_range(*start, *start + *length, added);
  return {};
}

result<> perf_script_parser::add_sample(std::string_view line) {
  const result<sample_fields> sample = parse_sample(line);
  if (!sample)
    return std::unexpected(sample.error());
  const auto known = sample->thread_id ? address_spaces_by_thread_.find(*sample->thread_id)
                                       : address_spaces_by_thread_.end();
  const address_space *space = known == address_spaces_by_thread_.end() ? nullptr : known->second;
  if (sample->address) {
    const code_address address = resolve_address(space, *sample->address);
    recording_.files[address.file_index].instruction_counts[address.offset]++;
    recording_.files[address.file_index].sample_count++;
  }
  std::optional<code_address> next_source;
  for (const branch_record &branch : sample->branches) {
    const code_address source = resolve_address(space, branch.source);
    const code_address target = resolve_address(space, branch.target);
    recording_.branch_counts[{source, target}]++;
    recording_.files[source.file_index].sample_count++;
    if (next_source && next_source->file_index == target.file_index &&
        target.offset <= next_source->offset)
      recording_.files[target.file_index].range_counts[{target.offset, next_source->offset}]++;
    next_source = source;
  }
  return {};
}

perf_script_parser::address_space &perf_script_parser::get_address_space(std::uint64_t thread_id) {
  address_space *&space = address_spaces_by_thread_[thread_id];
  if (!space)
    space = &address_spaces_.emplace_back();
  return *space;
}

code_address perf_script_parser::resolve_address(const address_space *space,
                                                 std::uint64_t address) const {
  const mapping *found = space ? nullptr : latest_mappings_.find_value(address);
  for (std::size_t depth = 0; space && !found && depth < max_fork_depth; depth++) {
    found = space->mappings.find_value(address);
    space = space->parent;
  }
  return found ? code_address{found->file_index, address - found->load_bias}
               : code_address{unmapped_file_index, address};
}

}  // namespace callheat
