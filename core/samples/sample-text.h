// LLVM's text format for sampled profiles:
//
//   function:total:head
//    offset[.discriminator]: count [target:count]...
//    offset[.discriminator]: inlined_function:total
//     offset[.discriminator]: count [target:count]...
#pragma once

#include "core/samples/sample-profile.h"

#include <string>
#include <string_view>

namespace callheat {

result<sample_profile> parse_sample_text(std::string_view content, const std::string &origin);

}  // namespace callheat
