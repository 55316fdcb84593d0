// What passes between the tool and the plugin: options, prepared profiles and decision logs.
#include "core/options.h"
#include "core/profile/prepared-profile.h"
#include "core/report/decision.h"
#include "testsuite/fuzz/fuzz.h"

namespace callheat {

void fuzz(std::string_view input) {
  const std::string_view word = input.substr(0, 64);
  static_cast<void>(parse_options({split_setting(word)}));
  require(parse_options({{"log", escape_value(word)}})->log == word);

  if (const result<decision_log> log = parse_decision_log(input)) {
    summarize_decisions(log->decisions);
    for (const decision &made : log->decisions)
      describe_decision(made);
  }

  if (const auto prepared = prepared_profile::open(scratch_file("prepared", input))) {
    // Some of the file's words are its keys.
    for (std::size_t at = 0; at + sizeof(id) <= input.size(); at += sizeof(id)) {
      id key = 0;
      std::memcpy(&key, &input[at], sizeof key);
      prepared->function(key & id_mask);
      prepared->name(key & id_mask);
    }
  }
}

}  // namespace callheat
