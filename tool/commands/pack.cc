// `callheat pack`.
#include "tool/commands/commands.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"

namespace callheat {

void add_pack_command(CLI::App &app) {
  const auto profile = std::make_shared<fs::path>();
  const auto output = std::make_shared<fs::path>();
  CLI::App *command =
      app.add_subcommand("pack", "Write a profile as one compressed, reproducible file");
  command->add_option("profile", *profile, "The profile directory")->type_name("DIR")->required();
  command->add_option("-o,--output", *output, "The file to write")->type_name("FILE")->required();
  command->footer("Every command that reads a profile accepts the file.\n\nExample:\n"
                  "  callheat pack callheat-profile -o debian/callheat.profile");
  command->callback([profile, output] {
    read_nonempty_profile(*profile);
    const fs::path directory = resolve_profile(*profile);
    unwrap_result(replace_file(*output, pack_profile(directory)));
    print_progress(std::format("packed profile {} into {}",
                               format_hex(compute_profile_id(directory)), output->string()));
  });
}

}  // namespace callheat
