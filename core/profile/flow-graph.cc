#include "core/profile/flow-graph.h"

#include <algorithm>
#include <charconv>

namespace callheat {
namespace {

constexpr int number_base = 36;
constexpr double max_estimated_count = 0x1p52;

std::uint32_t encode_optional(std::optional<std::uint32_t> value) { return value ? *value + 1 : 0; }

std::optional<std::uint32_t> decode_optional(std::uint32_t number) {
  return number ? std::optional(number - 1) : std::nullopt;
}

class flow_solver {
public:
  flow_solver(const flow_graph &graph, flow_counts &counts)
      : graph_(graph), counts_(counts), sides_(graph.block_counters.size()) {
    for (std::uint32_t index = 0; index < graph.edges.size(); index++)
      for (side *end : get_ends(index)) {
        end->edges.push_back(index);
        end->unknown_count += !counts.edges[index];
        end->known_sum = add_saturating(end->known_sum, counts.edges[index].value_or(0));
      }
  }

  void solve() {
    for (std::uint32_t block = sides_.size(); block-- > 0;)
      pending_.push_back(block);
    propagate_counts();
    for (std::uint32_t block = 0; block < sides_.size(); block++) {
      if (!counts_.blocks[block])
        counts_.blocks[block] = estimate_count(sides_[block].incoming);
      pending_.push_back(block);
      propagate_counts();
      distribute_remainder(block, sides_[block].outgoing);
      propagate_counts();
    }
  }

private:
  // The incoming or the outgoing edges of a block.
  struct side {
    std::vector<std::uint32_t> edges;
    std::uint32_t unknown_count = 0;
    std::uint64_t known_sum = 0;
  };
  struct block_sides {
    side incoming, outgoing;
  };

  std::array<side *, 2> get_ends(std::uint32_t edge) {
    return {&sides_[graph_.edges[edge].source].outgoing,
            &sides_[graph_.edges[edge].destination].incoming};
  }

  void set_edge_count(std::uint32_t edge, std::uint64_t count) {
    counts_.edges[edge] = count;
    for (side *end : get_ends(edge)) {
      end->unknown_count--;
      end->known_sum = add_saturating(end->known_sum, count);
    }
    pending_.insert(pending_.end(), {graph_.edges[edge].source, graph_.edges[edge].destination});
  }

  double sum_frequencies(const side &end, bool is_known) const {
    double sum = 0;
    for (const std::uint32_t edge : end.edges)
      sum += counts_.edges[edge].has_value() == is_known ? graph_.edges[edge].frequency : 0;
    return sum;
  }

  // For a block, such as the header of a new loop, of whose incoming edges only some are known.
  std::uint64_t estimate_count(const side &incoming) const {
    const double known = sum_frequencies(incoming, true);
    const double factor = known > 0 ? 1 + sum_frequencies(incoming, false) / known : 1;
    return static_cast<std::uint64_t>(
        std::min(static_cast<double>(incoming.known_sum) * factor, max_estimated_count));
  }

  // Gives the unknown edges of `end` what the known ones leave of the block's count.
  void distribute_remainder(std::uint32_t block, side &end) {
    std::uint64_t remainder =
        *counts_.blocks[block] - std::min(*counts_.blocks[block], end.known_sum);
    double frequency = sum_frequencies(end, false);
    for (const std::uint32_t edge : end.edges) {
      if (counts_.edges[edge])
        continue;
      const double share = frequency > 0 ? std::min(graph_.edges[edge].frequency / frequency, 1.0)
                                         : 1.0 / end.unknown_count;
      const auto part = static_cast<std::uint64_t>(
          std::min(static_cast<double>(remainder) * share, max_estimated_count));
      const std::uint64_t count = end.unknown_count == 1 ? remainder : std::min(part, remainder);
      remainder -= count;
      frequency -= graph_.edges[edge].frequency;
      set_edge_count(edge, count);
    }
  }

  void propagate_counts() {
    while (!pending_.empty()) {
      const std::uint32_t block = pending_.back();
      pending_.pop_back();
      std::optional<std::uint64_t> &count = counts_.blocks[block];
      const std::array ends{&sides_[block].incoming, &sides_[block].outgoing};
      for (const side *end : ends)
        if (!count && !end->edges.empty() && end->unknown_count == 0)
          count = end->known_sum;
      for (side *end : ends)
        if (count && end->unknown_count && (end->unknown_count == 1 || end->known_sum >= *count))
          distribute_remainder(block, *end);
    }
  }

  const flow_graph &graph_;
  flow_counts &counts_;
  std::vector<block_sides> sides_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace

std::string encode_flow_graph(const flow_graph &graph) {
  std::vector<std::uint32_t> numbers{static_cast<std::uint32_t>(graph.block_counters.size()),
                                     static_cast<std::uint32_t>(graph.edges.size())};
  for (const std::optional<std::uint32_t> counter : graph.block_counters)
    numbers.push_back(encode_optional(counter));
  for (const flow_edge &edge : graph.edges)
    numbers.insert(numbers.end(), {edge.source, edge.destination, edge.label});
  for (const flow_anchor &anchor : graph.anchors)
    numbers.insert(numbers.end(), {anchor.signature, anchor.block, encode_optional(anchor.ordinal),
                                   anchor.is_branch});
  std::string text;
  for (const std::uint32_t number : numbers) {
    char digits[8];
    text.append(digits, std::to_chars(digits, std::end(digits), number, number_base).ptr) += ' ';
  }
  return text;
}

std::optional<flow_graph> decode_flow_graph(std::string_view text) {
  std::vector<std::uint32_t> numbers;
  for (const char *next = text.begin(); next != text.end();) {
    const auto parsed = std::from_chars(next, text.end(), numbers.emplace_back(), number_base);
    if (parsed.ec != std::errc{} || parsed.ptr == text.end())
      return std::nullopt;
    next = parsed.ptr + 1;
  }
  if (numbers.size() < 2 || numbers[0] == 0 ||
      numbers.size() < 2 + std::uint64_t{numbers[0]} + std::uint64_t{3} * numbers[1])
    return std::nullopt;
  const std::uint32_t block_count = numbers[0];
  flow_graph graph;
  auto next = numbers.begin() + 2;
  while (graph.block_counters.size() < block_count)
    graph.block_counters.push_back(decode_optional(*next++));
  for (; graph.edges.size() < numbers[1]; next += 3) {
    if (std::max(next[0], next[1]) >= block_count)
      return std::nullopt;
    graph.edges.push_back({next[0], next[1], next[2]});
  }
  for (; next != numbers.end(); next += 4) {
    if (numbers.end() - next < 4 || next[1] >= block_count)
      return std::nullopt;
    graph.anchors.push_back({next[0], next[1], decode_optional(next[2]), next[3] != 0});
  }
  return graph;
}

flow_counts infer_counts(const flow_graph &graph, flow_counts known) {
  known.blocks.resize(graph.block_counters.size());
  known.edges.resize(graph.edges.size());
  flow_solver(graph, known).solve();
  return known;
}

flow_counts compute_trained_counts(const flow_graph &graph, const function_profile &profile) {
  std::map<std::uint32_t, std::uint64_t> arcs;
  for (const gcov_count &counter : profile.counters)
    if (counter.array == gcov_array::arcs)
      arcs[counter.index] = counter.count;
  flow_counts known;
  for (const std::optional<std::uint32_t> counter : graph.block_counters)
    known.blocks.push_back(counter.transform([&](std::uint32_t index) { return arcs[index]; }));
  return infer_counts(graph, std::move(known));
}

std::map<std::uint32_t, std::uint64_t> count_site_executions(const function_profile &profile) {
  std::map<std::uint32_t, std::uint64_t> executions;
  if (const std::optional<flow_graph> graph = decode_flow_graph(profile.shape.flow)) {
    const flow_counts counts = compute_trained_counts(*graph, profile);
    for (const flow_anchor &anchor : graph->anchors)
      if (anchor.ordinal)
        executions[*anchor.ordinal] = *counts.blocks[anchor.block];
  }
  return executions;
}

}  // namespace callheat
