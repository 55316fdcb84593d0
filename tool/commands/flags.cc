// `callheat flags`, `path` and `options`: what a build needs to load the plugin.
#include "core/options.h"
#include "tool/commands/commands.h"
#include "tool/specs/specs.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"

#include <print>

namespace callheat {
namespace {

void add_stage_command(CLI::App &flags, stage phase, const char *name, const char *help) {
  const auto request = std::make_shared<flags_request>();
  request->phase = phase;
  CLI::App *command = flags.add_subcommand(name, help);
  CLI::Option *profile =
      command
          ->add_option("--profile", request->profile,
                       phase == stage::use ? "The profile directory, or a packed profile"
                                           : "The profile directory")
          ->type_name(phase == stage::use ? "PROFILE" : "DIR");
  add_plugin_options(*command, request->heap, request->settings);
  if (phase == stage::use) {
    CLI::Option *samples =
        command
            ->add_option(
                "--samples", request->samples,
                "A sampled profile: perf.data, perf script text, .afdo or LLVM's text format")
            ->type_name("FILE")
            ->excludes(profile);
    command->add_option("--binary", request->binaries, "An executable or library that perf sampled")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->needs(samples);
  }
  command->callback([request] {
    if (request->profile.empty() && request->samples.empty())
      throw usage_error(request->phase == stage::use ? "give --profile DIR or --samples FILE"
                                                     : "give --profile DIR");
    std::println("{}", join_for_shell(write_specs(*request, find_compiler())));
  });
}

void print_options_page() {
  std::print(
      "# Options\n\n"
      "Give an option as `--set KEY=VALUE` to `callheat flags` or `callheat build`, or as\n"
      "`-fplugin-arg-callheat-KEY=VALUE` to GCC. A bare `KEY` means `on`, and the last value "
      "wins.\nIn a text value, `@` and two hexadecimal digits stand for a byte.\n\n"
      "`make docs` writes this page from the table in `core/options.cc`.\n\n"
      "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n");
  for (option_help &row : describe_options()) {
    for (std::size_t bar = 0; (bar = row.values.find('|')) != std::string::npos;)
      row.values.replace(bar, 1, ", ");
    std::print("| `{}` | {} | {} | {} |\n", row.key, row.values, row.default_value, row.help);
  }
}

}  // namespace

void add_plugin_options(CLI::App &command, bool &heap, std::vector<std::string> &settings) {
  command.add_flag("--heap", heap, "Also profile and optimize heap allocations");
  command.add_option("--set", settings, "Set a plugin option; `callheat options` lists them")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_flags_command(CLI::App &app) {
  CLI::App *flags = app.add_subcommand("flags", "Print the flags for the compile and link lines");
  flags->require_subcommand(1);
  flags->footer("The compiler is $CC, else gcc. Add -O2 and, if you want it, -flto.\n\nExample:\n"
                "  gcc -O2 $(callheat flags generate --profile prof) app.c -o app && ./app\n"
                "  gcc -O2 $(callheat flags use --profile prof) app.c -o app");
  add_stage_command(*flags, stage::generate, "generate", "For the training build");
  add_stage_command(*flags, stage::use, "use", "For the optimized build");
}

void add_path_command(CLI::App &app) {
  app.add_subcommand("path", "Print the plugin's file for $CC")
      ->footer("Example:\n  gcc -O2 -fprofile-use -fplugin=$(callheat path) app.c")
      ->callback([] { std::print("{}\n", find_plugin(find_compiler()).string()); });
}

void add_options_command(CLI::App &app) {
  CLI::App *command = app.add_subcommand("options", "List the plugin's options");
  const CLI::Option *keys = command->add_flag("--keys")->description("Only the keys");
  const CLI::Option *markdown =
      command->add_flag("--markdown")->description("As the reference page");
  command->callback([=] {
    if (*markdown)
      return print_options_page();
    for (const option_help &row : describe_options())
      if (*keys)
        std::print("{}\n", row.key);
      else
        std::print("{}={}  ({})\n    {}\n", row.key, row.default_value, row.values, row.help);
  });
}

}  // namespace callheat
