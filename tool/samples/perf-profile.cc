#include "tool/samples/perf-profile.h"

#include "tool/samples/source-map.h"
#include "tool/support/errors.h"

#include <algorithm>
#include <unordered_map>

namespace callheat {
namespace {

// An interrupt every 250 microseconds hits an instruction that has run at least about this often.
// The factor makes options such as min-count, which count executions, meaningful.
constexpr std::uint64_t executions_per_instruction_sample = 1000;

// Whether the x86-64 instruction at the start of `code` is a near call.
bool is_call_instruction(std::string_view code) {
  const auto is_prefix = [](unsigned char byte) {
    return (byte & 0xf0) == 0x40 || byte == 0x2e || byte == 0x3e || byte == 0x66 || byte == 0x67 ||
           byte == 0xf2;
  };
  code = {std::ranges::find_if_not(code, is_prefix), code.end()};
  return code.starts_with('\xe8') ||
         (code.starts_with('\xff') && code.size() > 1 && (code[1] & 0x38) == 0x10);
}

struct binary_counts {
  const elf_file *file;
  std::map<std::uint64_t, std::uint64_t> instruction_counts;  // By address.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> range_counts;
  std::set<std::uint64_t> sampled_addresses;
  source_map map;
};

struct resolved_address {
  binary_counts *binary;
  std::uint64_t address;

  const source_position *find_position() const { return binary->map.positions.find_value(address); }
};

// The execution count from each key to the next.
using count_steps = std::map<std::uint64_t, std::uint64_t>;

class recording_converter {
public:
  recording_converter(const perf_recording &recording, const std::vector<sampled_binary> &binaries)
      : recording_(recording), binaries_by_file_(recording.files.size()) {
    for (const sampled_binary &binary : binaries) {
      binary_counts &counts = binaries_.emplace_back(&binary.file);
      for (const std::size_t file_index : binary.file_indices)
        binaries_by_file_[file_index] = &counts;
    }
  }

  sample_profile build_profile() {
    collect_addresses();
    for (binary_counts &binary : binaries_) {
      binary.map = build_source_map(*binary.file, binary.sampled_addresses);
      if (binary.map.positions.get_intervals().empty() && binaries_.size() > 1)
        print_warning(binary.file->get_path().string() +
                      ": no sample is in code that was compiled with -g");
    }
    const bool use_ranges = has_local_branches();
    for (const binary_counts &binary : binaries_)
      add_line_counts(binary, use_ranges ? sum_ranges(binary) : sum_instruction_samples(binary));
    for (const auto &[branch, count] : recording_.branch_counts)
      add_call(resolve_address(branch.first), resolve_address(branch.second), count);
    return std::move(profile_);
  }

private:
  std::optional<resolved_address> resolve_address(code_address location) const {
    binary_counts *const binary = binaries_by_file_[location.file_index];
    if (!binary)
      return std::nullopt;
    if (location.file_index == unmapped_file_index)
      return resolved_address{binary, location.offset};
    return binary->file->convert_to_address(location.offset).transform([&](std::uint64_t address) {
      return resolved_address{binary, address};
    });
  }

  void collect_addresses() {
    for (std::size_t index = 0; index < recording_.files.size(); index++) {
      for (const auto &[offset, count] : recording_.files[index].instruction_counts)
        if (const auto sample = resolve_address({index, offset})) {
          sample->binary->instruction_counts[sample->address] += count;
          sample->binary->sampled_addresses.insert(sample->address);
        }
      for (const auto &[range, count] : recording_.files[index].range_counts)
        if (const auto first = resolve_address({index, range.first}),
            last = resolve_address({index, range.second});
            first && last)
          first->binary->range_counts[{first->address, last->address}] += count;
    }
    for (const auto &[branch, count] : recording_.branch_counts)
      for (const code_address end : {branch.first, branch.second})
        if (const auto resolved = resolve_address(end))
          resolved->binary->sampled_addresses.insert(resolved->address);
  }

  static bool is_in_one_function(const resolved_address &first, const resolved_address &second) {
    const source_position *const a = first.find_position(), *const b = second.find_position();
    return a && b && a->scope->root == b->scope->root;
  }

  // False if perf was told to record only calls or returns. The code between two such records did
  // not run straight through.
  bool has_local_branches() const {
    return std::ranges::any_of(recording_.branch_counts, [&](const auto &entry) {
      const auto source = resolve_address(entry.first.first);
      const auto target = resolve_address(entry.first.second);
      return source && target && is_in_one_function(*source, *target) &&
             !is_call_instruction(source->binary->file->get_code(source->address));
    });
  }

  // An interrupt between two records can make a range that spans functions; it is dropped.
  static count_steps sum_ranges(const binary_counts &binary) {
    count_steps steps;
    for (const auto &[range, count] : binary.range_counts) {
      const source_position *const first = binary.map.positions.find_value(range.first);
      const source_position *const last = binary.map.positions.find_value(range.second);
      if (first && last && first->scope->root == last->scope->root) {
        steps[range.first] += count;
        steps[range.second + 1] -= count;
      }
    }
    for (std::uint64_t total = 0; auto &[address, count] : steps)
      count = total += count;
    return steps;
  }

  static count_steps sum_instruction_samples(const binary_counts &binary) {
    count_steps steps;
    for (const auto &[address, count] : binary.instruction_counts) {
      steps[address] = multiply_samples(count, executions_per_instruction_sample);
      steps[address + 1] = 0;
    }
    return steps;
  }

  // Each copy of a line ran as often as its most executed instruction.
  void add_line_counts(const binary_counts &binary, const count_steps &steps) {
    std::map<std::pair<const function_scope *, sample_location>, std::uint64_t> line_counts;
    for (const auto &[begin, interval] : binary.map.positions.get_intervals()) {
      std::uint64_t &count = line_counts[{interval.value.scope, interval.value.location}];
      auto step = steps.upper_bound(begin);
      if (step != steps.begin())
        --step;
      for (; step != steps.end() && step->first < interval.end; ++step)
        count = std::max(count, step->second);
    }
    for (const auto &[line, count] : line_counts)
      add_line_count(get_function(*line.first, binary), line.second, count);
  }

  void add_call(const std::optional<resolved_address> &source,
                const std::optional<resolved_address> &target, std::uint64_t count) {
    const source_position *const entry = target ? target->find_position() : nullptr;
    if (!entry || entry->scope->root->entry_address != target->address)
      return;
    const source_position *const site = source ? source->find_position() : nullptr;
    // A loop can start at a function's first instruction.
    if (site && site->scope->root == entry->scope->root &&
        !is_call_instruction(source->binary->file->get_code(source->address)))
      return;
    get_function(*entry->scope->root, *target->binary).head_count += count;
    if (site)
      get_function(*site->scope, *source->binary)
          .lines[remove_copy_id(site->location)]
          .targets[entry->scope->root->symbol] += count;
  }

  sample_function &get_function(const function_scope &scope, const binary_counts &binary) {
    if (const auto known = functions_.find(&scope); known != functions_.end())
      return *known->second;
    sample_function &function =
        scope.caller
            ? get_function(*scope.caller, binary).inlined[remove_copy_id(scope.call)][scope.symbol]
            : profile_.functions[scope.symbol];
    function.start_line = scope.start_line;
    if (!scope.caller && function.binary.empty())
      function.binary = binary.file->get_path().filename();
    functions_[&scope] = &function;
    return function;
  }

  const perf_recording &recording_;
  std::deque<binary_counts> binaries_;
  std::vector<binary_counts *> binaries_by_file_;
  std::unordered_map<const function_scope *, sample_function *> functions_;
  sample_profile profile_;
};

}  // namespace

sample_profile convert_recording(const perf_recording &recording,
                                 const std::vector<sampled_binary> &binaries) {
  return recording_converter(recording, binaries).build_profile();
}

}  // namespace callheat
