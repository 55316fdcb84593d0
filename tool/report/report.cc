// `callheat report`. The page is tool/report/report.html, which renders the data inserted here.
#include "core/support/record-json.h"
#include "tool/commands/commands.h"
#include "tool/report/build-view.h"
#include "tool/report/profile-argument.h"
#include "tool/report/profile-view.h"
#include "tool/report/recommendations.h"
#include "tool/report/source-lines.h"
#include "tool/report/summary.h"
#include "tool/samples/sample-input.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"

#include <print>

namespace callheat {
namespace {

using nlohmann::json;

constexpr unsigned char page_template[] = {
#embed "report.html"
};

// The page's size is independent of the profile's. Totals still cover every site.
constexpr view_limits report_limits{.rows = 500, .rows_per_binary = 20};

struct report_request {
  profile_argument profile;
  fs::path output;
  fs::path source_directory = ".";
  bool as_json = false;
};

json build_report_data(const report_request &request) {
  const fs::path &path = request.profile.path;
  std::optional<program_profile> profile;
  if (!is_sampled_profile(path))
    profile = read_nonempty_profile(path);
  json view = profile ? view_profile(*profile, report_limits)
                      : view_samples(load_samples(path, request.profile.binaries), report_limits);
  view["build"] = view["measurement"] = nullptr;
  if (std::optional<decision_log> log = read_build_log(path))
    add_build_view(view, std::move(*log), profile ? &*profile : nullptr);
  else
    print_warning("no optimized build has used " + path.string() +
                  " yet, so the report shows only the profile");
  if (const std::optional<measurement> measured = read_measurement(path))
    view["measurement"] = {{"command", measured->command},
                           {"ratio", measured->ratio},
                           {"noise", measured->noise},
                           {"rounds", measured->rounds}};
  view["recommendations"] = list_recommendations(view);
  view["sources"] = read_source_lines(view, request.source_directory);
  return view;
}

std::string render_page(const json &view) {
  // JSON has a '<' only inside strings. Without any, no name can end the script element.
  std::string data;
  for (const char character : format_json(view))
    if (character == '<')
      data += "\\u003c";
    else
      data += character;
  std::string page(std::from_range, page_template);
  constexpr std::string_view placeholder = R"({"data":null})";
  return page.replace(page.find(placeholder), placeholder.size(), data);
}

void write_report(const report_request &request) {
  if (request.output.empty() && !request.as_json)
    throw usage_error("give -o FILE.html or --json");
  const json view = build_report_data(request);
  if (!request.output.empty())
    unwrap_result(replace_file(request.output, render_page(view)));
  if (request.as_json)
    std::println("{}", format_json(view, 1));
}

}  // namespace

void add_report_command(CLI::App &app) {
  const auto request = std::make_shared<report_request>();
  CLI::App *command =
      app.add_subcommand("report", "Write a page of what was done and declined, and why");
  request->profile.add_options(*command);
  command->add_option("-o,--output", request->output, "The page")->type_name("FILE.html");
  command->add_flag("--json", request->as_json, "Print the page's data as JSON");
  command
      ->add_option("--source-directory", request->source_directory,
                   "Where to look for source files (the current directory)")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  command->footer("Example, after the optimized build:\n  callheat report prof -o report.html");
  command->callback([request] { write_report(*request); });
}

}  // namespace callheat
