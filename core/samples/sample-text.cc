// Reads LLVM's text format. People edit it, so spacing is free wherever it has only one meaning.
#include "core/samples/sample-text.h"

#include "core/samples/sample-names.h"
#include "core/samples/text-lines.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <vector>

namespace callheat {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t max_quoted_bytes = 60;

bool is_blank(char c) { return blanks.contains(c); }

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(digits) == npos;
}

bool starts_with_number(std::string_view text) {
  return !text.empty() && (digits.contains(text[0]) || text[0] == '+' || text[0] == '-');
}

// A demangled name can hold a '#', as in "{lambda()#1}", but not after a blank.
std::string_view remove_comment(std::string_view line) {
  for (std::size_t at = line.find('#'); at != npos; at = line.find('#', at + 1))
    if (at == 0 || is_blank(line[at - 1]))
      return line.substr(0, at);
  return line;
}

std::unexpected<failure> make_syntax_error(std::string_view what, std::string_view found) {
  if (found.empty())
    return make_failure(std::format("expected {}, found nothing", what));
  return make_failure(std::format("expected {}, found '{}{}'", what,
                                  found.substr(0, max_quoted_bytes),
                                  found.size() > max_quoted_bytes ? "..." : ""));
}

result<std::uint64_t> parse_number(std::string_view text, std::string_view what,
                                   std::uint64_t limit) {
  if (!is_number(text))
    return make_syntax_error(std::format("{} in plain digits", what), text);
  std::uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc() ||
      value > limit)
    return make_syntax_error(std::format("{} of at most {}", what, limit), text);
  return value;
}

result<std::uint64_t> parse_count(std::string_view text) {
  return parse_number(text, "a count", std::numeric_limits<std::uint64_t>::max());
}

result<sample_location> parse_location(std::string_view text) {
  const bool above = text.starts_with("-");
  text.remove_prefix(above);
  const std::size_t dot = text.find('.');
  const auto offset = parse_number(text.substr(0, dot), "a line offset", line_offset_mask);
  if (!offset)
    return std::unexpected(offset.error());
  const auto discriminator =
      parse_number(dot == npos ? "0" : text.substr(dot + 1), "a discriminator",
                   std::numeric_limits<std::uint32_t>::max());
  if (!discriminator)
    return std::unexpected(discriminator.error());
  return sample_location{
      static_cast<std::uint32_t>((above ? -*offset : *offset) & line_offset_mask),
      static_cast<std::uint32_t>(*discriminator)};
}

struct counted_name {
  std::string_view name;
  std::uint64_t count;
};

// Splits "name:count" at the last colon, since a name can hold others.
result<counted_name> parse_counted_name(std::string_view text, std::string_view form) {
  const std::size_t colon = text.rfind(':');
  if (colon == npos || trim_blanks(text.substr(0, colon)).empty())
    return make_syntax_error(form, text);
  const auto count = parse_count(trim_blanks(text.substr(colon + 1)));
  if (!count)
    return std::unexpected(count.error());
  return counted_name{trim_blanks(text.substr(0, colon)), *count};
}

// Removes the first "target:count" from `text`. As in LLVM, it ends at the first colon that is
// followed by a whole number, so a demangled name may contain blanks, colons and brackets.
std::string_view take_target(std::string_view &text) {
  std::size_t end = text.size();
  for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
    const std::size_t first_digit = text.find_first_not_of(blanks, colon + 1);
    const std::size_t after_digits = text.find_first_not_of(digits, first_digit);
    if (after_digits != npos && after_digits > first_digit && is_blank(text[after_digits])) {
      end = after_digits;
      break;
    }
  }
  const std::string_view target = text.substr(0, end);
  text = trim_blanks(text.substr(end));
  return target;
}

// Rejects a mistyped target that would otherwise become a part of the next target's name, as in
// "up 5 down:4" and "up:5,down:4".
result<counted_name> parse_target(std::string_view text) {
  constexpr std::string_view form = "'target:count'";
  const result<counted_name> target = parse_counted_name(text, form);
  if (!target)
    return target;
  const std::string_view name = target->name;
  const std::string_view before_brackets = name.substr(0, name.find_first_of("(<"));
  for (std::size_t colon = before_brackets.find(':'); colon != npos;
       colon = before_brackets.find(':', colon + 1))
    if (const std::string_view rest = trim_blanks(name.substr(colon + 1)); starts_with_number(rest))
      return make_syntax_error("a count in plain digits",
                               rest.substr(0, rest.find_first_of(blanks)));
  if (const std::size_t blank = name.find_first_of(blanks); blank != npos && !is_demangled(name))
    return make_syntax_error(form, name.substr(0, blank));
  return target;
}

// "[main:3 @ run:1.2 @ step]" names step as called from there. Such a context says nothing about
// inlining, and the callers list the call among their targets, so its samples go to step itself.
result<std::string_view> parse_header_name(std::string_view name) {
  if (!name.starts_with("["))
    return name;
  const std::size_t start = name.rfind('@') == npos ? 1 : name.rfind('@') + 1;
  const std::string_view leaf = trim_blanks(name.substr(start, name.size() - 1 - start));
  if (name.back() != ']' || leaf.empty())
    return make_syntax_error("a context such as '[caller:1 @ function]'", name);
  return leaf;
}

class parser {
public:
  result<> add_line(std::string_view line) {
    const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; };
    if (std::ranges::any_of(line, is_control))
      return make_failure(
          "binary data; the file is corrupt, or neither an AutoFDO nor a text profile");
    const std::string_view text = trim_blanks(remove_comment(line));
    if (text.empty())
      return {};
    const std::string_view indent = line.substr(0, line.find_first_not_of(blanks));
    if (text.starts_with('!') && !open_.empty()) {
      // Metadata for LLVM's own passes. Only a profile of pseudo-probes has checksums.
      profile_.has_probe_numbers |= text.starts_with("!CFGChecksum");
      return {};
    }
    const std::string_view label = trim_blanks(text.substr(0, text.find(':')));
    if (label.find_first_not_of("-.0123456789") != npos)
      return add_header(text);
    if (indent.empty() && is_number(label) && std::ranges::count(text, ':') == 2 &&
        !text.contains(' '))
      return make_failure(std::format("function name '{}' is an MD5 hash, which matches no symbol; "
                                      "create the profile without --use-md5",
                                      label.substr(0, max_quoted_bytes)));
    if (open_.empty())
      return make_syntax_error("a header 'function:total:head' first", text);
    if (indent.empty())
      return make_syntax_error("a function's name, or an indented line", text);
    if (const result<> closed = close_instances(indent); !closed)
      return closed;
    return add_body_line(text, indent);
  }

  sample_profile take_profile() { return std::move(profile_); }

private:
  struct open_instance {
    std::string_view indent;  // Of the line that opened it.
    sample_function *function;
  };

  result<> add_header(std::string_view text) {
    constexpr std::string_view form = "a header 'function:total:head'";
    if (std::ranges::count(text, ':') < 2)
      return make_syntax_error(
          open_.empty() ? form : "a header 'function:total:head' or 'offset: count'", text);
    const auto head = parse_counted_name(text, form);
    if (!head)
      return std::unexpected(head.error());
    const auto total = parse_counted_name(head->name, form);
    if (!total)
      return std::unexpected(total.error());
    const auto name = parse_header_name(total->name);
    if (!name)
      return std::unexpected(name.error());
    sample_function &function = profile_.functions[{std::string(*name)}];
    function.head_count = add_samples(function.head_count, head->count);
    open_.assign(1, {"", &function});
    return {};
  }

  // A line belongs to the nearest instance that is indented less, by whatever amount.
  result<> close_instances(std::string_view indent) {
    while (open_.back().indent.starts_with(indent))
      open_.pop_back();
    if (!indent.starts_with(open_.back().indent))
      return make_failure(
          "tabs and spaces are mixed, so the line's function is unclear; use one kind");
    return {};
  }

  result<> add_body_line(std::string_view text, std::string_view indent) {
    const std::size_t colon = text.find(':');
    if (colon == npos)
      return make_syntax_error("'offset: count'", text);
    const auto location = parse_location(trim_blanks(text.substr(0, colon)));
    if (!location)
      return std::unexpected(location.error());
    const std::string_view rest = trim_blanks(text.substr(colon + 1));
    const std::string_view first = rest.substr(0, rest.find_first_of(blanks));
    if (first == "vtables")
      return {};  // The types seen at a virtual call; its targets have a line of their own.
    if (rest.empty() || starts_with_number(first))
      return add_samples_line(*location, first, trim_blanks(rest.substr(first.size())));
    return add_instance(*location, rest, indent);
  }

  result<> add_samples_line(sample_location location, std::string_view samples,
                            std::string_view targets) {
    const auto count = parse_count(samples);
    if (!count)
      return std::unexpected(count.error());
    sample_line &line = add_line_count(*open_.back().function, location, *count);
    while (!targets.empty()) {
      const auto target = parse_target(take_target(targets));
      if (!target)
        return std::unexpected(target.error());
      std::uint64_t &calls = line.targets[{std::string(target->name)}];
      calls = add_samples(calls, target->count);
    }
    return {};
  }

  result<> add_instance(sample_location location, std::string_view text, std::string_view indent) {
    const auto callee = parse_counted_name(text, "a count or 'function:total'");
    if (!callee)
      return std::unexpected(callee.error());
    // Otherwise "3: up:60 down:40" would be one inlined function named "up:60 down".
    if (std::string_view rest = text; take_target(rest).size() < text.size())
      return make_syntax_error("the line's count before its targets", text);
    if (open_.size() > max_inline_depth)
      return make_failure(std::format("inline depth exceeds the limit of {}", max_inline_depth));
    sample_functions &callees = open_.back().function->inlined[remove_copy_id(location)];
    open_.push_back({indent, &callees[{std::string(callee->name)}]});
    return {};
  }

  sample_profile profile_;
  std::vector<open_instance> open_;  // Outermost first.
};

}  // namespace

result<sample_profile> parse_sample_text(std::string_view content, const std::string &origin) {
  const std::string text = normalize_spaces(content);
  parser state;
  std::size_t line_number = 1;
  for (std::string_view rest = text; !rest.empty(); line_number++)
    if (const result<> added = state.add_line(take_line(rest)); !added)
      return make_failure(std::format("{}:{}: {}", origin, line_number, added.error().message));
  return state.take_profile();
}

}  // namespace callheat
