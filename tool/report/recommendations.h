// The changes to the training or the build that are most likely to pay.
#pragma once

#include <nlohmann/json.hpp>

namespace callheat {

// At most three objects with "kind", "action" and "reason", the most important first. `view` is the
// report's data, with its "build" and "measurement".
nlohmann::json list_recommendations(const nlohmann::json &view);

}  // namespace callheat
