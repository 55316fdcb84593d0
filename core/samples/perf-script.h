// The text that `perf script` prints, reduced to counts by mapped file and file offset.
#pragma once

#include "core/samples/interval-map.h"
#include "core/support/result.h"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace callheat {

struct code_address {
  std::size_t file_index = 0;
  std::uint64_t offset = 0;
  auto operator<=>(const code_address &) const = default;
};

// The file for addresses outside all mappings. Its offsets are virtual addresses.
constexpr std::size_t unmapped_file_index = 0;

struct recorded_file {
  std::string path;
  std::string build_id;            // In hexadecimal; empty if perf did not record it.
  std::uint64_t sample_count = 0;  // Instruction pointers and branch sources in the file.
  std::map<std::uint64_t, std::uint64_t> instruction_counts;  // By offset.
  // Executions of the instructions from a branch's target to the next branch, both inclusive.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> range_counts;
};

struct perf_recording {
  std::vector<recorded_file> files = {{}};
  std::map<std::pair<code_address, code_address>, std::uint64_t> branch_counts;  // Source, target.
};

// Both need only the start of a file.
bool is_perf_data(std::string_view content);
bool is_perf_script(std::string_view content);

// Takes one line at a time, because the text can be many times as large as perf.data. A sample
// needs the field `ip` or `brstack`; perf's other default fields are allowed.
class perf_script_parser {
public:
  result<> add_line(std::string_view line);
  perf_recording take_recording() { return std::move(recording_); }

private:
  struct mapping {
    std::size_t file_index;
    std::uint64_t load_bias;  // The virtual address minus the file offset.
  };
  struct address_space {
    interval_map<mapping> mappings;
    const address_space *parent = nullptr;  // Has the mappings from before a fork.
  };

  result<> add_event(std::string_view event);
  result<> add_mapping(std::string_view event);
  result<> add_sample(std::string_view line);
  address_space &get_address_space(std::uint64_t thread_id);
  code_address resolve_address(const address_space *, std::uint64_t address) const;

  perf_recording recording_;
  std::map<std::pair<std::string, std::string>, std::size_t> file_indices_;  // By path, build id.
  std::deque<address_space> address_spaces_;
  std::map<std::uint64_t, address_space *> address_spaces_by_thread_;
  interval_map<mapping> latest_mappings_;  // Of all processes, for samples without a known pid.
};

}  // namespace callheat
