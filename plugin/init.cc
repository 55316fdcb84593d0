// The entry point: checks the compiler, reads the options and registers the passes.
#include "core/support/version.h"

#include "plugin/passes.h"

#include "compat/versions.h"

#define CALLHEAT_EXPORT __attribute__((visibility("default")))

CALLHEAT_EXPORT int plugin_is_GPL_compatible;

namespace callheat {
namespace {

result<options> read_options(const plugin_name_args &plugin) {
  std::vector<setting> settings;
  for (int index = 0; index < plugin.argc; index++)
    settings.push_back(
        {plugin.argv[index].key, plugin.argv[index].value ? plugin.argv[index].value : ""});
  return parse_options(settings);
}

std::string format_help() {
  std::string text = "Options, each as -fplugin-arg-callheat-KEY[=VALUE]:";
  for (const option_help &row : describe_options())
    text += "\n      " + row.key + " (" + row.values + "): " + row.help;
  return text;
}

// GCC records its command line in debug information and in LTO objects. Ours holds paths, which
// would make objects differ with the path of the profile.
void remove_own_arguments() {
  for (unsigned index = 0; index < save_decoded_options_count; index++) {
    cl_decoded_option &option = save_decoded_options[index];
    const bool is_ours = option.opt_index == OPT_fplugin_ || option.opt_index == OPT_fplugin_arg_ ||
                         option.opt_index == OPT_fauto_profile_;
    if (is_ours && strstr(option.arg, "callheat"))
      option.opt_index = OPT_SPECIAL_ignore;
  }
}

// Under another GCC, not even its functions for diagnostics can be trusted to be there.
[[noreturn]] void reject_compiler(const failure &problem) {
  fprintf(stderr, "error: callheat: %s\n", problem.message.c_str());
  exit(FATAL_EXIT_CODE);
}

}  // namespace
}  // namespace callheat

CALLHEAT_EXPORT int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace callheat;
  if (const result<> compatibility = check_compiler(*version); !compatibility)
    reject_compiler(compatibility.error());
  result<options> opts = read_options(*plugin);
  if (!opts)  // Fatal, as a failure returned to GCC would add a second error.
    fatal_error(UNKNOWN_LOCATION, "callheat: %s", opts.error().message.c_str());
  remove_own_arguments();

  static const std::string help = format_help();
  static plugin_info info{release, help.c_str()};
  register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &info);
  static compilation state(std::move(*opts));
  register_passes(plugin->base_name, state);
  register_callback(
      plugin->base_name, PLUGIN_FINISH,
      [](void *, void *) {
        if (!seen_error())
          state.write_results();
      },
      nullptr);
  return 0;
}
