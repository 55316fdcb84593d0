// Builds the text of a GCC specs file.
#pragma once

#include "core/support/files.h"

#include <cstdint>
#include <string>
#include <vector>

namespace callheat {

// Driver options, without the leading dash, under which the specs add nothing.
struct specs_exemptions {
  std::vector<std::string> compiler;  // For the specs of the compiler proper.
  std::vector<std::string> driver;    // For all other specs.
};

class specs_writer {
public:
  explicit specs_writer(specs_exemptions);

  // Appends `text` to the spec named `spec`, unless an exemption applies. The text of "cc1" comes
  // before the user's own options, which thus override it; that of "cc1_options" comes after them.
  void append(const char *spec, const std::string &text);
  // Returns a reference to `text` as one word. The word is a spec of its own, because no escape
  // hides a brace inside a condition.
  std::string define_word(const std::string &text);
  // The same for a file that the build reads. Compiler caches hash the specs, but not such files.
  std::string define_input(const fs::path &file, const std::string &prefix = "");
  void add_dependency(std::string_view content);
  void add_plugin_argument(const std::string &key, const std::string &value);
  std::string get_text() const;

private:
  specs_exemptions exemptions_;
  std::string definitions_;
  std::string additions_;
  unsigned word_count_ = 0;
  std::uint64_t digest_ = 0;
};

// Stands in the text for a name that is unique to it, so that one command can read several specs
// files. The caller replaces it with the text's hash.
constexpr char specs_id_placeholder[] = "SPECS#ID";

// The specs remove this option, with any value, from the command line.
constexpr char build_id_option[] = "fplugin-arg-callheat-build-id=";

// Writes `content` to a file in `directory` that is named by its hash. Returns the file's path.
fs::path store_by_content(const fs::path &directory, const std::string &content,
                          const char *extension);

}  // namespace callheat
