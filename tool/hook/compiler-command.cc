#include "tool/hook/compiler-command.h"

#include "core/support/probe-paths.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

namespace callheat {
namespace {

// Whether `word` is in `list`, whose words are separated by spaces.
bool is_listed(const std::string &word, const std::string &list) {
  return !word.contains(' ') && (' ' + list + ' ').contains(' ' + word + ' ');
}

bool takes_separate_value(const std::string &option) {
  return is_listed(option,
                   "-o -x -l -L -I -D -U -A -B -T -u -z -e -J -MF -MT -MQ -include -imacros "
                   "-isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore "
                   "-isysroot -imultilib -Xlinker -Xassembler -Xpreprocessor -specs --specs "
                   "--param --sysroot -dumpdir -dumpbase -dumpbase-ext -aux-info -wrapper");
}

// GCC's syntax: white space separates words, quotes group them, and a backslash escapes anything.
std::vector<std::string> split_response_file(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t index = 0; index < text.size(); index++) {
    const char letter = text[index];
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true))
      words.emplace_back();
    if (letter == '\\' && index + 1 < text.size())
      words.back() += text[++index];
    else if (quote ? letter == quote : letter == '\'' || letter == '"')
      quote = quote ? '\0' : letter;
    else
      words.back() += letter;
  }
  return words;
}

// `file_budget` ends a cycle of response files, which GCC then reports.
void expand_response_files(const std::vector<std::string> &arguments, int &file_budget,
                           std::vector<std::string> &expanded) {
  for (const std::string &argument : arguments) {
    const result<std::string> text = argument.starts_with('@') && file_budget-- > 0
                                         ? read_file(argument.substr(1))
                                         : make_failure("");
    if (text)
      expand_response_files(split_response_file(*text), file_budget, expanded);
    else
      expanded.push_back(argument);
  }
}

enum class input_kind { source, header, assembly, linker_input };

// `language` is the value of the last -x.
input_kind classify_input(const fs::path &file, const std::string &language) {
  if (language != "none")
    return language.starts_with("assembler") ? input_kind::assembly
           : language.ends_with("header")    ? input_kind::header
                                             : input_kind::source;
  const std::string extension = file.extension();
  if (is_listed(extension,
                ".c .i .cc .cp .cxx .cpp .c++ .C .CPP .ii .cppm .cxxm .ccm .ixx .m .mm .f "
                ".F .for .FOR .ftn .fpp .f90 .F90 .f95 .F95 .f03 .F03 .f08 .F08"))
    return input_kind::source;
  if (is_listed(extension, ".h .hh .H .hp .hxx .hpp .HPP .h++ .tcc"))
    return input_kind::header;
  return is_listed(extension, ".s .S .sx") ? input_kind::assembly : input_kind::linker_input;
}

fs::path normalize_path(const fs::path &path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

struct operand_list {
  std::vector<fs::path> sources, linker_inputs, library_directories;
  std::vector<std::string> libraries;
  std::optional<fs::path> output;
  std::string last_stage;  // "-c" or "-S"; "-E" if no code is generated; empty for a link.
  std::string language = "none";
  bool has_input = false;
};

void parse_option(const std::string &option, compiler_command &command, operand_list &operands) {
  if (is_listed(option, "-E -M -MM -fsyntax-only --version -###") || option.starts_with("-print-"))
    operands.last_stage = "-E";
  else if ((option == "-S" && operands.last_stage != "-E") ||
           (option == "-c" && operands.last_stage.empty()))
    operands.last_stage = option;
  else if (option.starts_with("-o"))
    operands.output = option.substr(2);
  else if (option.starts_with("-x"))
    operands.language = option.substr(2);
  else if (option.starts_with("-L"))
    operands.library_directories.emplace_back(option.substr(2));
  else if (option.starts_with("-l"))
    operands.libraries.push_back(option.substr(2));
  else if (option.starts_with("-O"))
    command.optimization_option = option;
  else if (option == "-fprofile-generate" || option.starts_with("-fprofile-generate="))
    command.generate_option = option;
  else if (option == "-fno-profile-generate")
    command.generate_option.clear();
  else if (is_profile_use_option(option))
    command.use_option = option;
  else if (option == "-fno-profile-use")
    command.use_option.clear();
  command.is_verbose |= option == "-v" || option == "--verbose";
  command.links_gcov |= is_listed(option, "-lgcov -fprofile-arcs --coverage -coverage");
}

void parse_input(const fs::path &file, compiler_command &command, operand_list &operands) {
  const input_kind kind = classify_input(file, operands.language);
  if (kind == input_kind::source)
    operands.sources.push_back(file);
  else if (kind == input_kind::linker_input)
    operands.linker_inputs.push_back(file);
  (kind == input_kind::header ? command.precompiles_header : operands.has_input) = true;
  command.is_probe |= is_probe_path(file.string());
}

void add_link_inputs(const operand_list &operands, compiler_command &command) {
  for (const fs::path &file : operands.linker_inputs)
    command.link_inputs.push_back(normalize_path(file));
  for (const std::string &library : operands.libraries)
    for (const fs::path &directory : operands.library_directories)
      for (const char *extension : {".so", ".a"})
        if (std::error_code error; fs::exists(directory / ("lib" + library + extension), error))
          command.link_inputs.push_back(normalize_path(directory / ("lib" + library + extension)));
}

}  // namespace

bool is_profile_use_option(std::string_view argument) {
  return argument == "-fprofile-use" || argument.starts_with("-fprofile-use=");
}

compiler_command parse_compiler_command(const std::vector<std::string> &arguments) {
  compiler_command command;
  int file_budget = 2000;
  expand_response_files(arguments, file_budget, command.arguments);
  operand_list operands;
  for (auto next = command.arguments.begin(); next != command.arguments.end(); ++next) {
    std::string word = *next;
    if (takes_separate_value(word) && next + 1 != command.arguments.end())
      word += *++next;
    if (word.starts_with('-') && word != "-")
      parse_option(word, command, operands);
    else
      parse_input(word, command, operands);
  }
  if (operands.last_stage == "-E")
    return {};
  command.compiles = !operands.sources.empty();
  command.links = operands.last_stage.empty() && operands.has_input;
  if (command.links) {
    command.outputs = {normalize_path(operands.output.value_or("a.out"))};
    add_link_inputs(operands, command);
  } else {
    for (const fs::path &source : operands.sources)
      command.outputs.push_back(normalize_path(operands.output.value_or(
          source.filename().replace_extension(operands.last_stage == "-S" ? ".s" : ".o"))));
  }
  for (const fs::path &output : command.outputs)
    command.is_probe |= is_probe_path(output.string());
  return command;
}

}  // namespace callheat
