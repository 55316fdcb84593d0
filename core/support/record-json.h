// Converts any record (core/support/record.h) to and from JSON.
#pragma once

#include "core/support/result.h"

#include <nlohmann/json.hpp>

namespace callheat {

template <class Record, class = decltype(std::declval<Record>().fields())>
void to_json(nlohmann::json &json, const Record &record) {
  std::apply(
      [&](const auto &...field) {
        json = nlohmann::json::array();
        (json.push_back(field), ...);
      },
      record.fields());
}

template <class Record, class = decltype(std::declval<Record>().fields())>
void from_json(const nlohmann::json &json, Record &record) {
  std::size_t index = 0;
  std::apply([&](auto &...field) { (json.at(index++).get_to(field), ...); }, record.fields());
}

// Bytes that are not UTF-8, as in some file names, become U+FFFD.
inline std::string format_json(const nlohmann::json &json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Records nest only a few levels, and their only fractions are shares. A larger one could not be
// converted to an integer field.
inline bool is_plausible(const nlohmann::json &json, int depth = 0) {
  if (json.is_number_float())
    return json.get<double>() >= 0 && json.get<double>() <= 2;
  return !json.is_structured() || (depth < 32 && std::all_of(
                                                     json.begin(), json.end(),
                                                     [&](const nlohmann::json &part) {
                                                       return is_plausible(part, depth + 1);
                                                     }));
}

template <class Record>
result<Record> parse_record(std::string_view text) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text.begin(), text.end());
    if (!is_plausible(json))
      return make_failure("a value is out of range");
    return json.get<Record>();
  } catch (const nlohmann::json::exception &error) {
    return make_failure(error.what());
  }
}

}  // namespace callheat
