// The ELF note that records which callheat and which profile built a binary.
#pragma once

#include "tool/specs/specs-writer.h"
#include "tool/support/installation.h"

namespace callheat {

// Compiles an object with the note into `output_directory`, and adds it to every final link.
void add_build_note(specs_writer &, std::uint64_t profile_id, const fs::path &output_directory,
                    const compiler &);

}  // namespace callheat
