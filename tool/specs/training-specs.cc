#include "tool/specs/training-specs.h"

#include <format>

namespace callheat {

void add_training(specs_writer &specs, const fs::path &profile) {
  specs.append("self_spec", "-fprofile-generate");
  specs.add_plugin_argument("train", profile.string());
  // Ahead of the objects, as libtool's -nostdlib removes the later specs. The runtime has no
  // undefined symbol, so it links into any program. The two names pull in all of its members.
  specs.append("link",
               std::format("%{{!r:-u callheat_gcov_dump -u callheat_record_release {}}}",
                           specs.define_input(get_library_directory() / "libcallheat-profile.a")));
}

}  // namespace callheat
