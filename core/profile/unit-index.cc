#include "core/profile/unit-index.h"

#include "core/support/record-json.h"

namespace callheat {
namespace {

struct stored_index {
  unit_index index;
};

// Release 0.1 wrote no gcov_shape::flow, function_info::file or function_info::line.
void from_json(const nlohmann::json &json, stored_index &stored) {
  constexpr std::size_t functions_field = 3, shape_field = 3, old_function_field_count = 5;
  const nlohmann::json &functions = json.at(functions_field);
  if (functions.empty() || functions.at(0).size() != old_function_field_count) {
    json.get_to(stored.index);
    return;
  }
  nlohmann::json upgraded = json;
  for (nlohmann::json &function : upgraded.at(functions_field)) {
    function.at(shape_field).push_back("");
    function.insert(function.end(), {0, 0});
  }
  upgraded.get_to(stored.index);
}

}  // namespace

std::string write_unit_index(const unit_index &index) { return format_json(index) + "\n"; }

result<unit_index> parse_unit_index(std::string_view text) {
  if (!text.starts_with("[" + std::to_string(profile_version) + ","))
    return make_failure("not a unit index in a format version that this callheat knows");
  result<stored_index> stored = parse_record<stored_index>(text);
  if (!stored)
    return std::unexpected(stored.error());
  unit_index &index = stored->index;
  for (const function_info &function : index.functions) {
    bool is_valid =
        !function.names.empty() && (!function.line || function.file < index.files.size());
    for (const site_info &site : function.sites)
      is_valid = is_valid && site.file < index.files.size() && find_info(site.kind);
    if (!is_valid)
      return make_failure("the entry for " + function.self.name + " is inconsistent");
  }
  return std::move(index);
}

}  // namespace callheat
