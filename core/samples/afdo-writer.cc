// Writes version 3 of the .afdo format.
#include "core/samples/afdo-format.h"

#include <algorithm>
#include <format>
#include <functional>
#include <iterator>
#include <vector>

namespace callheat {
namespace {

// Shares of all samples, in millionths. GCC takes its threshold for hot code from one of them.
constexpr std::uint32_t summary_cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                             600000, 700000, 800000, 900000, 950000, 990000,
                                             999000, 999900, 999990, 999999};
constexpr std::uint32_t cutoff_scale = 1000000;

class writer {
public:
  explicit writer(const sample_profile &profile) : profile_(profile) {
    symbol_indices_[{}] = 0;  // GCC asserts that no function has index 0.
    collect_symbols_and_counts(profile.functions);
    for (std::uint32_t next_index = 0; auto &[symbol, index] : symbol_indices_) {
      index = next_index++;
      file_counts_[symbol.name]++;
      if (!symbol.file.empty() && file_indices_.try_emplace(symbol.file, files_.size()).second)
        files_.push_back(symbol.file);
    }
  }

  std::string write_profile() {
    write_word(afdo::magic);
    write_word(afdo::gcc_version);
    write_word(0);
    write_summary();
    write_section(afdo::names_tag, [&] { write_names(); });
    write_section(afdo::functions_tag, [&] { write_functions(); });
    write_section(afdo::modules_tag, [&] { write_word(0); });
    // Only AutoFDO's own tools still require this section.
    write_section(afdo::working_set_tag,
                  [&] { output_.append(afdo::working_set_words * afdo::word_bytes, '\0'); });
    return std::move(output_);
  }

private:
  void collect_symbols_and_counts(const sample_functions &functions) {
    for (const auto &[symbol, function] : functions) {
      symbol_indices_[symbol];
      for (const auto &[location, line] : function.lines) {
        line_counts_.push_back(line.count);
        for (const auto &[target, count] : line.targets)
          symbol_indices_[target];
      }
      for (const auto &[location, callees] : function.inlined)
        collect_symbols_and_counts(callees);
    }
  }

  void set_word(std::size_t position, std::uint64_t value) {
    for (std::size_t i = 0; i < afdo::word_bytes; i++)
      output_[position + i] = static_cast<char>(value >> 8 * i);
  }

  void write_word(std::uint64_t value) {
    output_.append(afdo::word_bytes, '\0');
    set_word(output_.size() - afdo::word_bytes, value);
  }

  void write_counter(std::uint64_t value) {
    write_word(value);
    write_word(value >> 32);
  }

  void write_string(std::string_view text) {
    write_word(text.size() + 1);
    output_.append(text).push_back('\0');
  }

  void write_location(sample_location location) {
    write_word(location.line_offset << afdo::discriminator_bits |
               (location.discriminator & afdo::discriminator_mask));
  }

  void write_section(std::uint32_t tag, const auto &write_content) {
    write_word(tag);
    write_word(0);
    const std::size_t start = output_.size();
    write_content();
    set_word(start - afdo::word_bytes, (output_.size() - start) / afdo::word_bytes);
  }

  void write_summary() {
    std::vector<std::uint64_t> &counts = line_counts_;
    std::ranges::sort(counts, std::greater<>());
    const std::uint64_t total = std::ranges::fold_left(counts, 0, add_samples);
    std::uint64_t max_head_count = 0;
    for (const auto &[symbol, function] : profile_.functions)
      max_head_count = std::max(max_head_count, function.head_count);

    write_word(afdo::summary_tag);
    write_counter(total);
    write_counter(counts.empty() ? 0 : counts.front());
    write_counter(max_head_count);
    write_counter(counts.size());
    write_counter(profile_.functions.size());
    write_counter(std::size(summary_cutoffs));
    std::size_t line_count = 0;
    std::uint64_t covered = 0;
    for (const std::uint32_t cutoff : summary_cutoffs) {
      const std::uint64_t required =
          total / cutoff_scale * cutoff + total % cutoff_scale * cutoff / cutoff_scale;
      while (line_count < counts.size() && (line_count == 0 || covered < required))
        covered = add_samples(covered, counts[line_count++]);
      write_word(cutoff);
      write_counter(line_count == 0 ? 0 : counts[line_count - 1]);
      write_counter(line_count);
    }
  }

  void write_names() {
    write_word(files_.size());
    for (const std::string_view file : files_)
      write_string(file);
    write_word(symbol_indices_.size());
    for (const auto &[symbol, index] : symbol_indices_) {
      const bool has_file = !symbol.file.empty();
      write_string(has_file && file_counts_.at(symbol.name) > 1
                       ? std::format("{}.lto_priv.{}", symbol.name, index)
                       : symbol.name);
      write_word(has_file ? file_indices_.at(symbol.file) : afdo::unknown_file);
    }
  }

  void write_functions() {
    write_word(profile_.functions.size());
    for (const auto &[symbol, function] : profile_.functions) {
      write_counter(function.head_count);
      write_counter(function.timestamp);
      write_instance(symbol, function);
    }
  }

  void write_instance(const sample_symbol &symbol, const sample_function &function) {
    std::size_t instance_count = 0;
    for (const auto &[location, callees] : function.inlined)
      instance_count += callees.size();
    write_word(symbol_indices_.at(symbol));
    write_word(function.lines.size());
    write_word(instance_count);
    for (const auto &[location, line] : function.lines) {
      write_location(location);
      write_word(line.targets.size());
      write_counter(line.count);
      for (const auto &[target, count] : line.targets) {
        write_word(afdo::call_target_histogram);
        write_counter(symbol_indices_.at(target));
        write_counter(count);
      }
    }
    for (const auto &[location, callees] : function.inlined)
      for (const auto &[callee, body] : callees) {
        write_location(location);
        write_instance(callee, body);
      }
  }

  const sample_profile &profile_;
  std::map<sample_symbol, std::uint32_t> symbol_indices_;
  std::map<std::string_view, std::size_t> file_counts_;  // By symbol name.
  std::map<std::string_view, std::size_t> file_indices_;
  std::vector<std::string_view> files_;
  std::vector<std::uint64_t> line_counts_;
  std::string output_;
};

}  // namespace

std::string write_afdo(const sample_profile &profile) { return writer(profile).write_profile(); }

}  // namespace callheat
