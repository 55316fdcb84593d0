// The release number.
#pragma once

namespace callheat {

constexpr char release[] = "0.3.0";

}  // namespace callheat
