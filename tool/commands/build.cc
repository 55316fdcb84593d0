// `callheat build`, `adopt` and `environment`: callheat around an unmodified build.
#include "tool/build/clean.h"
#include "tool/build/cycle.h"
#include "tool/commands/commands.h"
#include "tool/hook/compiler-hook.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"

#include <cstdlib>
#include <memory>
#include <print>

namespace callheat {
namespace {

constexpr char build_footer[] = R"(Examples:
  callheat build --train './app typical-input' -- make -j8
  callheat build --train 'make check' -- sh -c './configure && make'
  callheat build --train 'ctest --test-dir build' -- cmake --build build
  callheat build --train './app input' --measure './app other-input' -- make
  callheat build --train true -- dpkg-buildpackage -b -us -uc
  callheat build --profile app.profile --min-match 90 -- make

The compiler is $CC, else gcc; the build chooses its own -O level. With `--train true` the
profile comes from whatever the first build runs, such as a package's own tests. Without --train,
there is one optimized build, from the profile that --profile names.)";

constexpr char adopt_footer[] = R"(Examples:
  ./configure --enable-optimizations && callheat adopt -- make
  callheat adopt -- sh -ec 'meson setup out --buildtype=release -Db_pgo=generate
    meson test -C out; meson configure out -Db_pgo=use; meson compile -C out'

The compiler is $CC, else gcc.)";

fs::path get_default_profile(const build_request &request) {
  // dpkg-source rejects new files in the tree, and the packages go to the parent directory anyway.
  if (builds_debian_package(request.build_command))
    return "../" + fs::current_path().filename().string() + ".callheat-profile";
  return "callheat-profile";
}

void run_and_summarize(build_request request, std::string (*run_build)(const build_request &)) {
  if (request.profile.empty())
    request.profile = get_default_profile(request);
  // It would send the counts elsewhere.
  unsetenv("CALLHEAT_PROFILE");
  catch_interrupts();
  const std::string summary = run_build(request);
  std::print("{}Profile{}: {}\n", summary, request.train_script ? " and logs" : "",
             request.profile.string());
}

void add_shared_options(CLI::App &command, build_request &request) {
  add_plugin_options(command, request.heap, request.settings);
  command
      .add_option("--min-match", request.min_match_percent,
                  "Fail if the build matches less of the profile's executions")
      ->type_name("PERCENT")
      ->check(CLI::Range(0, 100).description(""));
  command.add_option("BUILD", request.build_command, "The build command, after --")
      ->type_name("")
      ->required();
}

CLI::Option *add_script_option(CLI::App &command, const char *name,
                               std::optional<std::string> &script, const char *help) {
  // Bound directly, an empty value would leave `script` unset.
  return command
      .add_option_function<std::string>(
          name, [&script](const std::string &text) { script = text; }, help)
      ->type_name("CMD");
}

}  // namespace

void add_build_command(CLI::App &app) {
  const auto request = std::make_shared<build_request>();
  CLI::App *command =
      app.add_subcommand("build", "Instrument, train, clean and rebuild an unmodified project");
  command
      ->add_option("--profile", request->profile,
                   "The directory for the profile and the logs (default: callheat-profile); "
                   "without --train, the profile to use, which may be packed")
      ->type_name("PROFILE");
  CLI::Option *train = add_script_option(*command, "--train", request->train_script,
                                         "Shell command that runs a typical workload");
  add_script_option(
      *command, "--clean", request->clean_script,
      "Shell command that removes the objects (default: derived from BUILD and the tree)");
  add_script_option(*command, "--measure", request->measure_script,
                    "Shell command to time with callheat and with GCC's own PGO");
  command
      ->add_flag("--resume", request->resume, "Continue a failed cycle without instrumenting again")
      ->needs(train);
  command
      ->add_option("--keep-hook", request->hook_directory,
                   "Keep the optimized build's flags in DIR; see `callheat environment`")
      ->type_name("DIR");
  add_shared_options(*command, *request);
  command->footer(build_footer);
  command->callback([request] {
    if (!request->train_script && request->profile.empty())
      throw usage_error("give --train CMD, or --profile with a profile that exists");
    run_and_summarize(*request, request->train_script ? run_training_cycle : run_optimized_build);
  });
}

void add_adopt_command(CLI::App &app) {
  const auto request = std::make_shared<build_request>();
  CLI::App *command = app.add_subcommand(
      "adopt", "Run a build that has its own PGO steps, with callheat in their place");
  command
      ->add_option("--profile", request->profile,
                   "The directory for the profile (default: callheat-profile)")
      ->type_name("DIR");
  add_shared_options(*command, *request);
  command->footer(adopt_footer);
  command->callback([request] { run_and_summarize(*request, run_adopted_build); });
}

void add_environment_command(CLI::App &app) {
  const auto directory = std::make_shared<fs::path>();
  CLI::App *command = app.add_subcommand(
      "environment",
      "Print the variables that give later commands the flags of `build --keep-hook`");
  command->add_option("directory", *directory, "The directory of --keep-hook")
      ->type_name("DIR")
      ->required();
  command->footer("Example:\n  callheat build --keep-hook hook --train ./app -- make\n"
                  "  (eval \"$(callheat environment hook)\" && make install)");
  command->callback([directory] {
    for (const auto &[name, value] : get_hook_environment(*directory))
      std::println("export {}={}", name, quote_for_shell(value));
  });
}

}  // namespace callheat
