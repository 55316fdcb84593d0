#include "tool/specs/build-note.h"

#include "core/support/ids.h"
#include "core/support/version.h"
#include "tool/hook/protocol.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"

#include <format>

namespace callheat {
namespace {

// The section is not allocated, so it moves no code or data, and `strip` keeps it. Its group makes
// the linker keep one copy when several specs files add the same note. Type 1 is NT_VERSION.
constexpr char note_source[] = R"(__asm__(
  ".pushsection .note.callheat, \"GR\", @note, .callheat.{1}, comdat\n"
  ".balign 4\n.long 9, 2f - 1f, 1\n.asciz \"callheat\"\n.balign 4\n"
  "1: .asciz \"callheat {0}, profile {1}\"\n"
  "2: .balign 4\n.popsection");
)";

}  // namespace

void add_build_note(specs_writer &specs, std::uint64_t profile_id, const fs::path &output_directory,
                    const compiler &gcc) {
  const fs::path source = output_directory / "callheat-note.c";
  // libtool would record a file named *.o as one of the compiler's own.
  const fs::path object = output_directory / "callheat.note";
  unwrap_result(replace_file(source, std::format(note_source, release, format_hex(profile_id))));
  std::vector<std::string> command = {"env", "-u", CALLHEAT_HOOK_TOOL_VARIABLE};
  command.append_range(gcc.command);
  // Without -fcf-protection, this object would clear the CET properties of the whole binary.
  command.insert(command.end(), {"-c", "-g0", "-fno-lto", "-fno-ident", "-fcf-protection", "-x",
                                 "c", source, "-o", object});
  if (const process_result compilation = run_and_capture(command); compilation.status != 0)
    throw std::runtime_error(
        std::format("{} failed:\n{}", join_for_shell(command), compilation.output));
  specs.append("link", std::format("%{{!r:{}}}", specs.define_input(object)));
}

}  // namespace callheat
