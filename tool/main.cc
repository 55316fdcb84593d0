// The command line: exit status 0 for success, 1 for a failure and 2 for a wrong call.
#include "core/support/version.h"
#include "tool/commands/commands.h"
#include "tool/hook/compiler-wrapper.h"
#include "tool/hook/protocol.h"
#include "tool/support/errors.h"

namespace {

int run_command_line(int argc, char **argv) {
  using namespace callheat;
  if (argc > 3 && argv[1] == std::string_view(CALLHEAT_WRAPPER_ARGUMENT))
    wrap_compiler(argv[2], {argv + 3, argv + argc});
  CLI::App app("Profile-guided promotion, inlining and heap cloning for GCC.", "callheat");
  app.set_version_flag("--version", std::string("callheat ") + release);
  app.require_subcommand(1);
  app.footer("Examples:\n"
             "  callheat build --train './app input' -- make\n"
             "  gcc -O2 -flto $(callheat flags generate --profile prof) *.c -o app && ./app input\n"
             "  gcc -O2 -flto $(callheat flags use --profile prof) *.c -o app\n"
             "  callheat report prof -o report.html");
  for (const auto add_command :
       {add_build_command, add_adopt_command, add_flags_command, add_show_command,
        add_report_command, add_merge_command, add_pack_command, add_environment_command,
        add_options_command, add_path_command, add_doctor_command})
    add_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!std::cout.flush() || std::fflush(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace

int main(int argc, char **argv) {
  try {
    return run_command_line(argc, argv);
  } catch (const std::exception &error) {
    std::cerr << "callheat: error: " << error.what() << '\n';
    return dynamic_cast<const callheat::usage_error *>(&error) ? 2 : 1;
  }
}
