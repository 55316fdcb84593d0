// Decides from its text whether an asm statement can be emitted more than once.
#pragma once

#include <string_view>

namespace callheat {

// True if `text` holds only instructions, numeric labels, and directives that define no name. In an
// extended asm, a label that contains "%=" is unique to each copy, and so is allowed too.
bool can_repeat_assembly(std::string_view text, bool is_extended);

}  // namespace callheat
