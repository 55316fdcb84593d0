// The subcommands. Each adds itself to the command line and does its work in CLI11's callback.
#pragma once

#include <CLI/CLI.hpp>

namespace callheat {

void add_adopt_command(CLI::App &);
void add_build_command(CLI::App &);
void add_doctor_command(CLI::App &);
void add_environment_command(CLI::App &);
void add_flags_command(CLI::App &);
void add_merge_command(CLI::App &);
void add_options_command(CLI::App &);
void add_pack_command(CLI::App &);
void add_path_command(CLI::App &);
void add_report_command(CLI::App &);
void add_show_command(CLI::App &);

// --heap and --set, which every command that makes flags has.
void add_plugin_options(CLI::App &command, bool &heap, std::vector<std::string> &settings);

}  // namespace callheat
