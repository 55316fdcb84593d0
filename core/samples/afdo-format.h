// The layout of GCC's AutoFDO files. A word has 32 bits; a counter is two words, the low one first.
//
//   header     magic, version, 0
//   summary    (version 3) tag, five counters, a counter N, N * (cutoff word, two counters)
//   names      tag, length, (version 3: N, N source files), N, N * (name, version 3: file index)
//   functions  tag, length, N, N * (head counter, version 3: timestamp counter, instance)
//   modules    tag, length, N; then a working set. GCC uses neither.
//
//   instance   name index, L, I, L * line, I * (location, instance)
//   line       location, T, counter, T * (histogram kind, name index as a counter, counter)
//   location   line offset << 16 | discriminator
//   string     length, then the bytes and a NUL. The length counts words in version 1, where the
//              bytes are padded, and bytes from version 2.
//
// GCC skips the section lengths, and writers disagree on their unit.
#pragma once

#include "core/samples/sample-profile.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace callheat::afdo {

constexpr std::uint32_t magic = 0x67636461;
constexpr std::uint32_t gcc_version = 3;  // The only version that GCC 16 reads.
constexpr std::uint32_t summary_tag = 0xa8000000;
constexpr std::uint32_t names_tag = 0xaa000000;
constexpr std::uint32_t functions_tag = 0xac000000;
constexpr std::uint32_t modules_tag = 0xae000000;
constexpr std::uint32_t working_set_tag = 0xaf000000;

constexpr std::uint32_t word_bytes = 4;
constexpr std::uint32_t working_set_words = 3 * 128;
constexpr std::uint32_t call_target_histogram = 7;
constexpr std::uint32_t unknown_file = 0xffffffff;
constexpr std::uint32_t discriminator_bits = 16;
constexpr std::uint32_t discriminator_mask = 0xffff;

// Parses `content`, which starts with the magic word. `origin` names it in error messages.
result<sample_profile> parse_profile(std::string_view content, const std::string &origin);

}  // namespace callheat::afdo
