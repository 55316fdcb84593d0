// Detects the format of a sampled profile from its first bytes.
#include "core/samples/afdo-format.h"
#include "core/samples/perf-script.h"
#include "core/samples/sample-profile.h"
#include "core/samples/sample-text.h"

namespace callheat {
namespace {

using namespace std::string_view_literals;

struct foreign_format {
  std::string_view signature;
  const char *advice;
};

constexpr const char *llvm_binary_advice =
    "is in one of LLVM's binary formats; convert it with 'llvm-profdata merge --sample --text'";
constexpr const char *llvm_counters_advice =
    "holds LLVM's counters from an instrumented run, not samples";
constexpr const char *utf16_advice = "is UTF-16 text; save it as UTF-8";

constexpr foreign_format foreign_formats[] = {
    // "SPROF42" and a format number as one LEB128 value: plain, extensible, compact.
    {"\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53", llvm_binary_advice},
    {"\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", llvm_binary_advice},
    {"\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", llvm_binary_advice},
    {"\xff"
     "lprofi\x81",
     llvm_counters_advice},
    {"\x81"
     "rforpl\xff",
     llvm_counters_advice},
    {"\177ELF", "is a program or an object file, not a sampled profile"},
    {"\x1f\x8b", "is compressed; unpack it with gunzip"},
    {"\x28\xb5\x2f\xfd", "is compressed; unpack it with unzstd"},
    {"gcda\0"sv, "is a big-endian AutoFDO profile, which is not supported"},
    {"\xff\xfe", utf16_advice},
    {"\xfe\xff", utf16_advice},
};

// A text profile can start with the same four letters, but has no NUL.
bool is_afdo(std::string_view content) {
  return content.starts_with("adcg") &&
         (content.size() <= 2 * afdo::word_bytes || content.contains('\0'));
}

}  // namespace

result<sample_profile> parse_samples(std::string_view content, const std::string &origin) {
  if (content.empty())
    return make_failure(origin + ": the file is empty");
  if (is_perf_data(content) || is_perf_script(content))
    return make_failure(origin +
                        ": is a recording by perf; give it to 'callheat flags use --samples'");
  for (const foreign_format &format : foreign_formats)
    if (content.starts_with(format.signature))
      return make_failure(origin + ": " + format.advice);
  result<sample_profile> profile =
      is_afdo(content) ? afdo::parse_profile(content, origin) : parse_sample_text(content, origin);
  if (profile && profile->functions.empty())
    return make_failure(origin + ": the profile has no functions" +
                        (is_afdo(content)
                             ? "; create_gcov 0.19 finds none in DWARF 5 debug information, so "
                               "give callheat perf.data itself, or compile with -gdwarf-4"
                             : ""));
  return profile;
}

result<sample_profile> read_samples(const fs::path &path) {
  const result<std::string> content = read_file(path);
  if (!content)
    return std::unexpected(content.error());
  return parse_samples(*content, path.string());
}

}  // namespace callheat
