#include "tool/build/clean.h"

#include "core/support/files.h"

#include <algorithm>
#include <regex>

namespace callheat {
namespace {

using word_list = std::vector<std::string>;

bool is_listed(const std::string &word, const word_list &list) {
  return std::ranges::contains(list, word);
}

bool is_assignment(const std::string &word) { return word.contains('=') && word[0] != '-'; }

std::string get_program_name(const std::string &word) { return fs::path(word).filename(); }

word_list operator+(word_list front, const word_list &back) {
  front.append_range(back);
  return front;
}

// The first word that is not `env`, `nice` or the like, or a plain argument of one.
word_list::const_iterator skip_launchers(const word_list &build) {
  static const std::regex launcher("env|nice|nohup|time|ccache|fakeroot|eatmydata|-n|-?[0-9]+");
  return std::ranges::find_if(build, [](const std::string &word) {
    return !is_assignment(word) && !std::regex_match(get_program_name(word), launcher);
  });
}

// Those of `options` that occur in the arguments, with their values: "-C dir", "-Cdir", "--x=dir".
word_list select_options(const word_list &arguments, const word_list &options) {
  word_list selected;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string &word = arguments[i];
    if (is_listed(word, options) && i + 1 < arguments.size())
      selected = selected + word_list{word, arguments[++i]};
    else if (is_listed(word.substr(0, 2), options) ||
             is_listed(word.substr(0, word.find('=')), options))
      selected.push_back(word);
  }
  return selected;
}

// Variables are kept because they may say where the objects are.
word_list get_make_clean_arguments(const word_list &arguments) {
  word_list selected = select_options(
      arguments, {"-C", "-f", "-I", "--directory", "--file", "--makefile", "--include-dir"});
  // In "-sC dir" and the like, the option with the value closes a group of letters.
  static const std::regex group("-[BeikrRsSw]+([CfI].*)");
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (std::smatch match; std::regex_match(arguments[i], match, group)) {
      selected.push_back('-' + match.str(1));
      if (match.length(1) == 1 && i + 1 < arguments.size())
        selected.push_back(arguments[++i]);
    } else if (is_assignment(arguments[i]) && !is_listed(arguments[i], selected)) {
      selected.push_back(arguments[i]);
    }
  }
  return selected + word_list{"clean"};
}

std::optional<word_list> guess_from_command(const word_list &build) {
  const auto program = skip_launchers(build);
  if (program == build.end())
    return std::nullopt;
  const word_list start(build.begin(), program + 1);
  const word_list arguments(program + 1, build.end());
  const std::string name = get_program_name(*program);
  const std::string first = arguments.empty() ? "" : arguments[0];

  if (name == "make" || name == "gmake")
    return start + get_make_clean_arguments(arguments);
  if (name == "ninja" || name == "ninja-build")
    return start + select_options(arguments, {"-C", "-f"}) + word_list{"-t", "clean"};
  if (name == "cmake" && first == "--build") {
    word_list clean = start + word_list{first};
    if (arguments.size() > 1 && arguments[1][0] != '-')
      clean.push_back(arguments[1]);
    return clean + select_options(arguments, {"--preset", "--config"}) +
           word_list{"--target", "clean"};
  }
  if (name == "meson" && is_listed(first, {"compile", "test", "install"}))
    return start + word_list{"compile", "--clean"} + select_options(arguments, {"-C"});
  if (name == "dpkg-buildpackage") {
    const bool skips_clean = is_listed("-nc", arguments) || is_listed("--no-pre-clean", arguments);
    return skips_clean ? start + word_list{"--rules-target=clean"} : word_list{};
  }
  if (std::regex_match(name, std::regex(R"((.*-)?(cc|gcc|[cg]\+\+|gfortran)(-[0-9.]+)?)")))
    return word_list{};
  return std::nullopt;
}

bool has_entry(const fs::path &directory, const char *name) {
  std::error_code error;
  return fs::exists(directory / name, error);
}

std::optional<word_list> get_clean_command_for_directory(const fs::path &directory) {
  if (has_entry(directory, "CMakeCache.txt"))
    return word_list{"cmake", "--build", directory, "--target", "clean"};
  if (has_entry(directory, "build.ninja"))
    return word_list{"ninja", "-C", directory, "-t", "clean"};
  if (has_entry(directory, "config.status") && has_entry(directory, "Makefile"))
    return word_list{"make", "-C", directory, "clean"};
  return std::nullopt;
}

// A shell command is one word, so the words are split further.
word_list split_into_names(const word_list &build) {
  static const std::regex name(R"re("([^"]+)"|'([^']+)'|(?:-[BC])?([^\s;&|()='"]+))re");
  word_list names = build;
  for (const std::string &word : build)
    for (std::sregex_iterator match(word.begin(), word.end(), name), end; match != end; ++match)
      names.push_back(match->str(1) + match->str(2) + match->str(3));
  return names;
}

// A tree with several build directories is left alone unless the command names one.
std::optional<word_list> guess_from_tree(const word_list &build) {
  for (const std::string &name : split_into_names(build) + word_list{"."})
    if (const auto clean = name.empty() ? std::nullopt : get_clean_command_for_directory(name))
      return clean;
  std::vector<word_list> candidates;
  for (const fs::directory_entry &entry : fs::directory_iterator("."))
    if (const auto clean = get_clean_command_for_directory(entry.path()))
      candidates.push_back(*clean);
  if (candidates.size() == 1)
    return candidates[0];
  if (has_entry(".", "Makefile") || has_entry(".", "makefile") || has_entry(".", "GNUmakefile"))
    return word_list{"make", "clean"};
  return std::nullopt;
}

}  // namespace

std::optional<word_list> guess_clean_command(const word_list &build) {
  if (auto clean = guess_from_command(build))
    return clean;
  return guess_from_tree(build);
}

bool builds_debian_package(const word_list &build) {
  const auto program = skip_launchers(build);
  return program != build.end() && get_program_name(*program) == "dpkg-buildpackage";
}

}  // namespace callheat
