// Sampled profiles in every format. Whatever is accepted can be indexed, written and read again.
#include "core/samples/afdo-format.h"
#include "core/samples/perf-script.h"
#include "core/samples/sample-index.h"
#include "core/samples/text-lines.h"
#include "testsuite/fuzz/fuzz.h"

namespace callheat {

void fuzz(std::string_view input) {
  perf_script_parser parser;
  for (std::string_view rest = input; !rest.empty() && parser.add_line(take_line(rest));)
    continue;
  const result<sample_profile> samples = parse_samples(input, "input");
  if (!samples)
    return;
  sample_index(*samples).site_at({{"mixed", 2, 0}, {"apply", 1, 0}});
  // The normalized profile may have no functions, as it omits those without a name.
  for (const sample_profile &profile : {*samples, normalize_for_gcc(*samples)})
    require(afdo::parse_profile(write_afdo(profile), "copy").has_value());
}

}  // namespace callheat
