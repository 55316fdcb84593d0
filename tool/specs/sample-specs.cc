#include "tool/specs/sample-specs.h"

#include "tool/samples/sample-input.h"

namespace callheat {

// GCC gets the block counts, and the plugin the call targets.
void add_sampled_profile(specs_writer &specs, const fs::path &file,
                         const std::vector<fs::path> &binaries, const fs::path &builds,
                         const compiler &) {
  const sample_profile samples = load_samples(file, binaries);
  const fs::path afdo = store_by_content(builds, write_afdo(normalize_for_gcc(samples)), ".afdo");
  // A function without samples may well run, so GCC must not optimize it for size.
  specs.append("cc1_options", specs.define_word("-fauto-profile=" + afdo.string()) +
                                  " -fprofile-partial-training");
  specs.add_plugin_argument("samples", store_by_content(builds, write_afdo(samples), ".samples"));
}

}  // namespace callheat
