// `callheat show`.
#include "core/support/record-json.h"
#include "tool/commands/commands.h"
#include "tool/report/profile-argument.h"
#include "tool/report/profile-view.h"
#include "tool/report/text-format.h"
#include "tool/samples/sample-input.h"
#include "tool/support/profile-input.h"

#include <format>
#include <optional>
#include <print>
#include <ranges>

namespace callheat {
namespace {

using nlohmann::json;

constexpr std::size_t max_targets_shown = 6;

std::string format_name(const json &name) {
  return replace_control_characters(name.get<std::string>());
}

double compute_percent(const json &part, const json &whole) {
  return 100 * compute_share(part, whole);
}

// Most sampled profiles give a line only as an offset from the function's declaration.
std::string format_location(const json &row) {
  const std::string function = format_name(row["function"]);
  if (row["line"] != 0)
    return std::format("{}  {}:{}", function, format_name(row["file"]), row["line"].dump());
  const int line_offset = row.value("line_offset", 0);
  return line_offset == 0 ? function : std::format("{}  line {:+}", function, line_offset);
}

void print_row(const json &view, const char *table, const json &row, const std::string &text) {
  const bool names_binary = view["totals"]["binaries"]["sites"] > 1 && row["binary"] != "";
  std::println("{:>14} {:5.1f}%  {}{}", row["count"].dump(),
               compute_percent(row["count"], view["totals"][table]["executions"]), text,
               names_binary ? std::format("  [{}]", format_name(row["binary"])) : "");
}

void print_sites(const json &view, const char *table, const char *title) {
  const json &totals = view["totals"][table];
  std::println("{}: {} sites, {} executions", title, totals["sites"].dump(),
               totals["executions"].dump());
  for (const json &site : view[table]) {
    std::string text = format_location(site);
    if (site.contains("callee"))
      text += "  -> " + format_name(site["callee"]);
    else if (!site["mispredictions"].is_null())
      text += std::format("  ({:.0f}% mispredicted)",
                          compute_percent(site["mispredictions"], site["count"]));
    print_row(view, table, site, text);
    if (site.contains("targets"))
      for (const json &target :
           site["targets"].get_ref<const json::array_t &>() | std::views::take(max_targets_shown))
        std::println("{:>27.1f}%  {}", compute_percent(target["count"], site["count"]),
                     format_name(target["name"]));
  }
}

void print_functions(const json &view) {
  std::println("Hottest functions, of {}:", view["totals"]["functions"]["sites"].dump());
  for (const json &function : view["functions"])
    print_row(view, "functions", function, format_location(function));
}

void print_contexts(const json &view) {
  std::println("Allocation contexts: {}", view["totals"]["contexts"].dump());
  for (const json &context : view["contexts"]) {
    std::println("  {}: {} allocations, {} bytes, {} live on average, {} accesses",
                 context["temperature"].get<std::string>(), context["allocations"].dump(),
                 context["bytes"].dump(), context["mean_live_bytes"].dump(),
                 context["accesses"].dump());
    for (auto frame = context["chain"].rbegin(); frame != context["chain"].rend(); ++frame)
      std::println("      {}", format_location(*frame));
  }
}

void print_view(const json &view) {
  if (view["kind"] == "sampled") {
    print_sites(view, "calls", "Calls with several targets");
    print_sites(view, "direct_calls", "Calls with one target");
    print_functions(view);
    return;
  }
  print_sites(view, "calls", "Indirect calls");
  print_sites(view, "switches", "Switches");
  print_sites(view, "direct_calls", "Direct calls");
  print_functions(view);
  print_contexts(view);
  std::print("{}", view["training"]["summary"].get<std::string>());
}

struct show_request {
  profile_argument profile;
  bool as_json = false;
  bool as_graph = false;
  std::optional<std::size_t> top;
};

void show_profile(const show_request &request) {
  const view_limits limits{request.top.value_or(request.as_json || request.as_graph ? 1000 : 20)};
  const auto &[path, binaries] = request.profile;
  const json view = is_sampled_profile(path) ? view_samples(load_samples(path, binaries), limits)
                                             : view_profile(read_nonempty_profile(path), limits);
  if (request.as_json)
    std::println("{}", format_json(view, 1));
  else if (request.as_graph)
    std::print("{}", format_context_graph(view));
  else
    print_view(view);
}

}  // namespace

void add_show_command(CLI::App &app) {
  const auto request = std::make_shared<show_request>();
  CLI::App *command = app.add_subcommand(
      "show", "List a profile's hottest calls, switches, functions and allocations");
  request->profile.add_options(*command);
  CLI::Option *as_json = command->add_flag("--json", request->as_json, "As JSON");
  command->add_flag("--graphviz", request->as_graph, "The allocation contexts, as a graph")
      ->excludes(as_json);
  command->add_option("--top", request->top, "How many of each (20; 1000 as JSON or a graph)")
      ->type_name("N")
      ->check(CLI::PositiveNumber);
  command->footer(
      "Examples:\n  callheat show prof --top 5\n  callheat show perf.data --binary app");
  command->callback([request] { show_profile(*request); });
}

}  // namespace callheat
