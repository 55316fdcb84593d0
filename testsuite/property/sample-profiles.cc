#include "core/samples/sample-index.h"
#include "testsuite/property/check.h"

namespace callheat {
namespace {

sample_symbol generate_symbol() {
  return {*rc::gen::element<std::string>("f", "run", "main", "_ZN1a4stepEv")};
}

sample_location generate_location() { return {below(4u), below(3u)}; }

sample_function generate_body(int depth, std::uint64_t count_limit) {
  sample_function function;
  for (int lines = below(4); lines > 0; lines--) {
    sample_line &line = function.lines[generate_location()];
    line.count = below(count_limit);
    for (int targets = below(4); targets > 0; targets--)
      line.targets[generate_symbol()] = below(count_limit);
  }
  for (int instances = below(depth + 1); instances > 0; instances--) {
    sample_functions &callees = function.inlined[generate_location()];
    callees[generate_symbol()] = generate_body(depth - 1, count_limit);
  }
  return function;
}

sample_profile generate_profile(std::uint64_t count_limit = std::uint64_t{1} << 30) {
  sample_profile profile;
  for (int functions = 1 + below(3); functions > 0; functions--) {
    sample_function &function = profile.functions[generate_symbol()];
    function = generate_body(2, count_limit);
    function.head_count = below(count_limit);
  }
  return profile;
}

void print_body(std::ostream &out, const sample_function &function, const std::string &indent) {
  for (const auto &[location, line] : function.lines) {
    out << indent << location.line_offset << '.' << location.discriminator << ": " << line.count;
    for (const auto &[target, count] : line.targets)
      out << ' ' << target.name << ':' << count;
    out << '\n';
  }
  for (const auto &[location, callees] : function.inlined)
    for (const auto &[callee, body] : callees) {
      out << indent << location.line_offset << '.' << location.discriminator << ": " << callee.name
          << ":0\n";
      print_body(out, body, indent + ' ');
    }
}

std::string format_text(const sample_profile &profile) {
  std::ostringstream out;
  for (const auto &[symbol, function] : profile.functions) {
    out << symbol.name << ":0:" << function.head_count << '\n';
    print_body(out, function, " ");
  }
  return out.str();
}

std::string generate_file() {
  return below(2) ? format_text(generate_profile()) : write_afdo(generate_profile());
}

void assert_valid_or_error(const std::string &content) {
  const auto profile = parse_samples(content, "origin");
  if (!profile) {
    RC_ASSERT(profile.error().message.starts_with("origin:"));
    return;
  }
  sample_index(*profile).site_counts();
  write_afdo(normalize_for_gcc(*profile));
}

TEST(sample_properties, text_round_trips) {
  check([] {
    const sample_profile profile = generate_profile(max_sample_count);
    RC_ASSERT(*parse_samples(format_text(profile), "origin") == profile);
  });
}

TEST(sample_properties, afdo_round_trips) {
  check([] {
    const sample_profile profile = generate_profile(max_sample_count);
    RC_ASSERT(*parse_samples(write_afdo(profile), "origin") == profile);
  });
}

TEST(sample_properties, normalization_is_idempotent) {
  check([] {
    const sample_profile normalized = normalize_for_gcc(generate_profile(max_sample_count));
    RC_ASSERT(normalize_for_gcc(normalized) == normalized);
  });
}

TEST(sample_properties, truncated_files_parse_or_give_an_error) {
  check([] {
    const std::string file = generate_file();
    assert_valid_or_error(file.substr(0, below(file.size())));
  });
}

TEST(sample_properties, mutated_files_parse_or_give_an_error) {
  check([] {
    std::string file = generate_file();
    // Most of a small .afdo file is its unused working set, so aim at the front.
    for (int changes = 1 + below(4); changes > 0; changes--)
      file[below(1 + below(file.size()))] = static_cast<char>(below(256));
    assert_valid_or_error(file);
  });
}

TEST(sample_properties, a_site_covers_its_sorted_targets) {
  check([] {
    const sample_profile profile = generate_profile(below(2) ? 100 : max_sample_count);
    const sample_index index(profile);
    std::vector<sample_frame> stack;
    for (int frames = 1 + below(3); frames > 0; frames--)
      stack.push_back({generate_symbol().name, below(4u), below(3u)});
    // Random stacks rarely have a site, so the innermost frame is one of the profile's lines.
    const auto &[symbol, function] = *profile.functions.begin();
    RC_PRE(!function.lines.empty());
    stack.back() = {symbol.name, function.lines.begin()->first.line_offset, below(3u)};
    const auto site = index.site_at(stack);
    RC_PRE(site.has_value());
    std::uint64_t remaining = site->count, previous = site->count;
    for (const sampled_target &target : site->targets) {
      RC_ASSERT(target.count <= std::min(remaining, previous));
      RC_ASSERT(index.is_target(target.name));
      remaining -= target.count;
      previous = target.count;
    }
  });
}

}  // namespace
}  // namespace callheat
