// `callheat doctor`: tests each part on a small program, and names the fix for each failure.
#include "tool/commands/commands.h"
#include "tool/hook/compiler-hook.h"
#include "tool/specs/specs.h"
#include "tool/support/cache.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"
#include "tool/support/profile-input.h"
#include "tool/support/temporary-directory.h"

#include <format>
#include <print>

namespace callheat {
namespace {

constexpr char test_source[] = R"(
#include <stdlib.h>
static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
int (*volatile steps[])(int) = {up, down};
void *volatile block;
int main(void) {
  int sum = 0;
  for (int i = 0; i < 10000; i++)
    sum = steps[i % 2](sum);
  block = malloc(1);
  return sum;
}
)";

constexpr char reinstall_fix[] = "reinstall callheat or, in its sources, run 'make clean all'";

std::string run_required_command(const std::vector<std::string> &command) {
  const process_result outcome = run_and_capture(command);
  if (outcome.status != 0)
    throw std::runtime_error(std::format("status {}: {}", outcome.status,
                                         outcome.output.substr(0, outcome.output.find('\n'))));
  return outcome.output;
}

class installation_checker {
public:
  // Returns the number of checks that failed. One that depends on a failed one is not run.
  int run_checks() {
    if (!run_check("compiler", "install GCC 16 or later, or set CC to it",
                   [&] { gcc_ = find_compiler(); }) ||
        !run_check("assembler, linker and C library", "install binutils and libc6-dev",
                   [&] { build_and_run({}); }) ||
        !run_check("plugin for GCC " + gcc_.version,
                   std::format("in callheat's sources, run 'make deps all TARGET_GCC={}'",
                               quote_for_shell(gcc_.command.back())),
                   [&] { find_plugin(gcc_); }) ||
        !run_check("cache directory", "set CALLHEAT_CACHE to a writable directory",
                   [&] { const temporary_directory test_entry(get_cache_directory()); }))
      return failure_count_;
    if (run_check("training build and profile runtime", reinstall_fix, [&] { check_training(); })) {
      run_check("promotion", reinstall_fix, [&] { check_promotion("-fno-lto"); });
      run_check("promotion with LTO", "use the bfd or gold linker, which load GCC's LTO plugin",
                [&] { check_promotion("-flto"); });
      run_check("heap runtime, for --heap", reinstall_fix,
                [&] { build_and_run(get_flags(stage::use, true)); });
    }
    run_check("compiler hook, for build and adopt",
              "reinstall callheat; if GCC's driver is statically linked or not named like gcc, "
              "pass the output of 'callheat flags' to the build",
              [&] { check_hook(); });
    return failure_count_;
  }

private:
  // Returns whether `test` passed.
  bool run_check(const std::string &name, const std::string &fix,
                 const std::function<void()> &test) {
    try {
      test();
      std::println("ok      {}", name);
      return true;
    } catch (const std::exception &error) {
      std::println("FAILED  {}: {}\n        fix: {}", name, error.what(), fix);
      failure_count_++;
      return false;
    }
  }

  std::vector<std::string> get_flags(stage phase, bool heap) const {
    return write_specs({.phase = phase,
                        .profile = directory_ / "profile",
                        .heap = heap,
                        .log_directory = directory_ / "log"},
                       gcc_);
  }

  // Returns the compiler's messages.
  std::string build_and_run(const std::vector<std::string> &flags) const {
    unwrap_result(replace_file(directory_ / "test.c", test_source));
    std::vector<std::string> command = gcc_.command;
    command.insert(command.end(), {"-O2", directory_ / "test.c", "-o", directory_ / "test"});
    command.append_range(flags);
    std::string messages = run_required_command(command);
    run_required_command({"env", "-u", "CALLHEAT_PROFILE", directory_ / "test"});
    return messages;
  }

  void check_training() const {
    build_and_run(get_flags(stage::generate, true));
    if (!has_counts(directory_ / "profile"))
      throw std::runtime_error("the run left no profile");
  }

  void check_promotion(const char *lto_option) const {
    std::vector<std::string> flags = get_flags(stage::use, false);
    flags.insert(flags.end(), {lto_option, "-fopt-info"});
    if (!build_and_run(flags).contains("callheat: promoted"))
      throw std::runtime_error("the call was not promoted");
  }

  void check_hook() const {
    const compiler_hook hook(gcc_, directory_ / "hook");
    hook.inject_flags({});
    build_and_run({});
    if (!std::ranges::contains(hook.read_runs(), run_kind::flags_added, &compiler_run::kind))
      throw std::runtime_error("the compiler ran without the hook");
  }

  temporary_directory directory_;
  compiler gcc_;
  int failure_count_ = 0;
};

}  // namespace

void add_doctor_command(CLI::App &app) {
  app.add_subcommand("doctor", "Check the compiler, plugin, linker and runtimes")->callback([] {
    if (const int failure_count = installation_checker().run_checks())
      throw std::runtime_error(std::format("{} of the checks failed", failure_count));
  });
}

}  // namespace callheat
