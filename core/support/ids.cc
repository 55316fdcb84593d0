#include "core/support/ids.h"

#include <format>

namespace callheat {

std::string format_hex(std::uint64_t value) { return std::format("{:016x}", value); }

}  // namespace callheat
