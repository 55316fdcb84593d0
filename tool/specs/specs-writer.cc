#include "tool/specs/specs-writer.h"

#include "core/options.h"
#include "core/support/ids.h"
#include "tool/support/errors.h"

#include <format>

namespace callheat {
namespace {

// A spec that gives `exempt_text` under any of `options`, and otherwise `text`. The runtimes are
// 64-bit only, so other code is always exempt.
std::string format_condition(const std::vector<std::string> &options,
                             const std::string &exempt_text, const std::string &text) {
  std::string condition = "m32|mx32|m16";
  for (const std::string &option : options)
    condition += '|' + option;
  return std::format("%{{{}:{};:{}}}", condition, exempt_text, text);
}

std::string escape_spec_text(const std::string &text) {
  if (text.find_first_of("#\n\r") != std::string::npos)
    throw std::runtime_error(std::format(
        "GCC's specs cannot name '{}', as it contains a '#' or a newline; move it", text));
  std::string escaped;
  for (const char letter : text) {
    if (escape_value({&letter, 1}).size() > 1)
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

// GCC rejects an argument for a plugin that is not loaded, so an exempt unit drops the user's.
specs_writer::specs_writer(specs_exemptions exemptions)
    : exemptions_(std::move(exemptions)),
      additions_(
          std::format("*self_spec:\n+ %<{}* {}\n\n", build_id_option,
                      format_condition(exemptions_.compiler, "%<fplugin-arg-callheat-*", ""))) {}

// The empty condition ends our last word, which GCC would otherwise join to its own next one.
void specs_writer::append(const char *spec, const std::string &text) {
  const auto &options =
      std::string_view(spec).starts_with("cc1") ? exemptions_.compiler : exemptions_.driver;
  additions_ += std::format("*{}:\n+ {} %{{!m32:}}\n\n", spec, format_condition(options, "", text));
}

std::string specs_writer::define_word(const std::string &text) {
  const std::string name = std::format("callheat_{}_{}", specs_id_placeholder, word_count_++);
  definitions_ += std::format("*{}:\n{}\n\n", name, escape_spec_text(text));
  return "%(" + name + ")";
}

std::string specs_writer::define_input(const fs::path &file, const std::string &prefix) {
  add_dependency(unwrap_result(read_file(file)));
  return define_word(prefix + file.string());
}

void specs_writer::add_dependency(std::string_view content) {
  digest_ = hash_text(content, digest_);
}

void specs_writer::add_plugin_argument(const std::string &key, const std::string &value) {
  append("cc1", std::format("-fplugin-arg-callheat-{}={}", key, escape_value(value)));
}

std::string specs_writer::get_text() const {
  return std::format("*callheat_digest:\n{}\n\n{}{}", format_hex(digest_), definitions_,
                     additions_);
}

fs::path store_by_content(const fs::path &directory, const std::string &content,
                          const char *extension) {
  fs::path path = directory / (format_hex(hash_text(content)) + extension);
  unwrap_result(replace_file(path, content));
  return path;
}

}  // namespace callheat
