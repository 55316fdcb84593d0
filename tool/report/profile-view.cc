#include "tool/report/profile-view.h"

#include "core/plan/context-graph.h"
#include "core/profile/flow-graph.h"
#include "core/support/demangle.h"
#include "tool/report/training-quality.h"
#include "tool/support/errors.h"

#include <format>
#include <ranges>

namespace callheat {
namespace {

using nlohmann::json;

json view_location(const program_profile &profile, const site_ref &site) {
  return {{"function", demangle(profile.info(site.function).self.name)},
          {"file", profile.get_file(site)},
          {"line", profile.info(site).line},
          {"id", format_hex(compute_site_id(site.function, site.ordinal))}};
}

json view_site(const program_profile &profile, const site_ref &reference) {
  const site_profile &site =
      profile.functions.at(reference.function).counts.sites.at(reference.ordinal);
  json view = view_location(profile, reference);
  view["mispredictions"] = site.mispredictions;
  view["virtual"] = profile.info(reference).kind == site_kind::virtual_call;
  json &targets = view["targets"] = json::array();
  for (const target_count &target : site.targets)
    targets.push_back({{"name", target.function.key ? demangle(target.function.name) : "(unknown)"},
                       {"count", target.count}});
  for (const value_count &index : site.values)
    targets.push_back({{"name", std::format("case {}", static_cast<std::int64_t>(index.value))},
                       {"count", index.count}});
  return view;
}

json view_context(const program_profile &profile, const heap_context &context) {
  json view = view_location(profile, context.chain.back());
  json &chain = view["chain"] = json::array();
  for (const site_ref &site : context.chain)
    chain.push_back(view_location(profile, site));
  const auto to_integer = [](double value) {
    return static_cast<std::uint64_t>(std::min(value, 1e18));
  };
  view["temperature"] = get_temperature_name(context.heat);
  view["allocations"] = to_integer(context.figures.allocations);
  view["bytes"] = to_integer(context.figures.bytes);
  view["accesses"] = to_integer(context.figures.accesses);
  view["mean_live_bytes"] = to_integer(context.mean_live_bytes());
  view["lifetime_share"] = context.lifetime_share();
  view["density"] = context.density();
  return view;
}

std::string quote_for_graphviz(const std::string &text) {
  std::string quoted = "\"";
  for (const char character : text)
    quoted += character == '"' || character == '\\' ? std::string{'\\', character}
                                                    : std::string{character};
  return quoted + '"';
}

json view_training(const training_quality &quality, std::size_t limit) {
  json files = json::array();
  for (const unexecuted_file &file : quality.unexecuted_files | std::views::take(limit))
    files.push_back({{"file", file.path},
                     {"functions", file.totals.function_count},
                     {"size", file.totals.size}});
  return {{"functions", quality.all.function_count},
          {"functions_executed", quality.executed.function_count},
          {"size", quality.all.size},
          {"size_executed", quality.executed.size},
          {"unexecuted_files", std::move(files)},
          {"summary", format_training_quality(quality)}};
}

void add_functions(json &view, const program_profile &profile, view_limits limits) {
  std::vector<ranked_row<const trained_function *>> functions;
  for (const auto &[key, function] : profile.functions)
    if (function.counts.weight > 0)
      functions.push_back({&function, function.counts.weight, function.binary});
  add_function_tables(view, std::move(functions), limits, [](const trained_function *function) {
    const source_location location = get_function_location(*function);
    return json{{"function", demangle(function->info.self.name)},
                {"file", location.file},
                {"line", location.line}};
  });
}

void add_indirect_branches(json &view, const program_profile &profile, view_limits limits) {
  std::vector<ranked_row<site_ref>> calls, switches;
  for (const auto &[key, function] : profile.functions)
    for (const auto &[ordinal, site] : function.counts.sites)
      if (const site_kind kind = function.info.sites[ordinal].kind;
          is_indirect_call(kind) || kind == site_kind::table)
        (kind == site_kind::table ? switches : calls)
            .push_back({{key, ordinal}, site.count, function.binary});
  const auto view_row = [&](const site_ref &site) { return view_site(profile, site); };
  add_view_table(view, "calls", std::move(calls), limits, view_row);
  add_view_table(view, "switches", std::move(switches), limits, view_row);
}

void add_direct_calls(json &view, const program_profile &profile, view_limits limits) {
  std::vector<ranked_row<site_ref>> calls;
  std::unordered_map<id, const std::string *> names;
  for (const auto &[key, function] : profile.functions) {
    for (const id name : function.info.names)
      names.try_emplace(name, &function.info.self.name);
    if (function.counts.weight > 0)
      for (const auto &[ordinal, count] : count_site_executions(function.counts))
        if (count > 0 && ordinal < function.info.sites.size() &&
            function.info.sites[ordinal].kind == site_kind::direct_call)
          calls.push_back({{key, ordinal}, count, function.binary});
  }
  add_view_table(view, "direct_calls", std::move(calls), limits, [&](const site_ref &site) {
    json row = view_location(profile, site);
    const auto callee = names.find(profile.info(site).callee);
    row["callee"] = callee == names.end() ? "(not instrumented)" : demangle(*callee->second);
    return row;
  });
}

void add_contexts(json &view, const program_profile &profile, std::size_t limit) {
  context_graph graph = build_context_graph(profile);
  unwrap_result(verify_context_graph(graph, profile));
  std::stable_sort(graph.contexts.begin(), graph.contexts.end(), [](const auto &a, const auto &b) {
    return a.mean_live_bytes() > b.mean_live_bytes();
  });
  view["totals"]["contexts"] = graph.contexts.size();
  view["contexts"] = json::array();
  for (std::size_t index = 0; index < std::min(limit, graph.contexts.size()); index++)
    view["contexts"].push_back(view_context(profile, graph.contexts[index]));
}

}  // namespace

json view_profile(const program_profile &profile, view_limits limits) {
  json view{{"kind", "instrumented"},
            {"training", view_training(compute_training_quality(profile), limits.rows)}};
  add_functions(view, profile, limits);
  add_indirect_branches(view, profile, limits);
  add_direct_calls(view, profile, limits);
  add_contexts(view, profile, limits.rows);
  return view;
}

std::string format_context_graph(const json &view) {
  std::set<std::string> lines;
  for (const json &context : view["contexts"]) {
    const std::string temperature = context["temperature"];
    const char *color = temperature == "hot" ? "red" : temperature == "cold" ? "blue" : "grey";
    std::string caller;
    for (const json &frame : context["chain"]) {
      const std::string node = quote_for_graphviz(frame["id"]);
      const std::string label =
          std::format("{}:{}", frame["function"].get<std::string>(), frame["line"].get<int>());
      lines.insert(std::format("  {} [label={}];\n", node, quote_for_graphviz(label)));
      if (!caller.empty())
        lines.insert(std::format("  {} -> {} [color={}];\n", caller, node, color));
      caller = node;
    }
  }
  return std::format("digraph contexts {{\n  node [shape=box];\n{}}}\n",
                     lines | std::views::join | std::ranges::to<std::string>());
}

}  // namespace callheat
