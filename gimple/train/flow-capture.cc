#include "gimple/train/flow-capture.h"

#include "gimple/inspect/walk.h"
#include "gimple/sites/annotations.h"

namespace callheat {
namespace {

// How many definitions are followed to describe an operand.
constexpr int operand_depth = 2;

// Leaves out the numbers that GCC appends to the names of clones and temporaries.
std::uint64_t hash_name(tree decl, std::uint64_t hash) {
  const std::string_view name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
  return hash_text(name.substr(0, name.find('.')), hash);
}

std::uint64_t hash_operand(tree operand, int depth, std::uint64_t hash);

std::uint64_t hash_callee(const gcall *call, int depth, std::uint64_t hash) {
  if (const tree callee = gimple_call_fndecl(call))
    return hash_name(callee, hash);
  const tree target = gimple_call_fn(call);
  if (target && TREE_CODE(target) == OBJ_TYPE_REF)
    return hash_operand(OBJ_TYPE_REF_TOKEN(target), 0, hash);
  return target ? hash_operand(target, depth, hash) : hash;
}

std::uint64_t hash_operand(tree operand, int depth, std::uint64_t hash) {
  if (TREE_CODE(operand) == INTEGER_CST)
    return hash_number(TREE_INT_CST_LOW(operand), hash);
  if (DECL_P(operand))
    return hash_name(operand, hash);
  if (TREE_CODE(operand) == COMPONENT_REF)
    return hash_name(TREE_OPERAND(operand, 1), hash);
  if (TREE_CODE(operand) == ARRAY_REF || TREE_CODE(operand) == MEM_REF)
    return hash_operand(TREE_OPERAND(operand, 0), depth, hash);
  if (TREE_CODE(operand) != SSA_NAME)
    return hash;
  const gimple *definition = SSA_NAME_DEF_STMT(operand);
  if (depth > 0 && is_gimple_call(definition))
    return hash_callee(as_a<const gcall *>(definition), depth - 1, hash);
  if (depth == 0 || !is_gimple_assign(definition))
    return SSA_NAME_VAR(operand) ? hash_name(SSA_NAME_VAR(operand), hash) : hash;
  hash = hash_text(get_tree_code_name(gimple_assign_rhs_code(definition)), hash);
  for (unsigned index = 1; index < gimple_num_ops(definition); index++)
    hash = hash_operand(gimple_op(definition, index), depth - 1, hash);
  return hash;
}

// Nothing if the statement is no anchor. gcov's own calls are no sites.
std::optional<std::uint64_t> compute_signature(gimple *statement, bool is_site) {
  if (const auto *test = dyn_cast<gcond *>(statement))
    return hash_operand(gimple_cond_rhs(test), operand_depth,
                        hash_operand(gimple_cond_lhs(test), operand_depth,
                                     hash_text(get_tree_code_name(gimple_cond_code(test)))));
  if (const auto *table = dyn_cast<gswitch *>(statement))
    return hash_operand(gimple_switch_index(table), operand_depth, hash_text("switch"));
  if (const auto *call = dyn_cast<gcall *>(statement); call && is_site)
    return hash_callee(call, operand_depth, hash_text("call"));
  if (is_gimple_assign(statement) && is_site)
    return hash_operand(gimple_assign_rhs1(statement), operand_depth, hash_text("load"));
  if (const auto *label = dyn_cast<glabel *>(statement);
      label && FORCED_LABEL(gimple_label_label(label)))
    return hash_name(gimple_label_label(label), hash_text("label"));
  return std::nullopt;
}

// For each successor of a switch, a hash of its first case value.
std::unordered_map<basic_block, std::uint32_t> label_cases(basic_block block) {
  std::unordered_map<basic_block, std::uint32_t> labels;
  if (auto *table = safe_dyn_cast<gswitch *>(*gsi_last_bb(block)))
    for (unsigned index = 0; index < gimple_switch_num_labels(table); index++) {
      const tree low = CASE_LOW(gimple_switch_label(table, index));
      labels.try_emplace(gimple_switch_label_bb(cfun, table, index),
                         low ? hash_operand(low, 0, 0) : 0);
    }
  return labels;
}

// gcov does not count the edges of longjmp and nonlocal gotos.
bool is_captured(edge candidate) {
  const gimple *last = *gsi_last_bb(candidate->src);
  return !(candidate->flags & EDGE_ABNORMAL) || (last && gimple_code(last) == GIMPLE_GOTO);
}

}  // namespace

captured_flow capture_flow(const std::unordered_map<basic_block, std::uint32_t> &arc_counters) {
  captured_flow flow;
  flow.blocks = list_blocks_in_order();
  flow.blocks.insert(flow.blocks.begin(), ENTRY_BLOCK_PTR_FOR_FN(cfun));
  flow.blocks.push_back(EXIT_BLOCK_PTR_FOR_FN(cfun));
  std::unordered_map<basic_block, std::uint32_t> indices;
  for (const basic_block block : flow.blocks) {
    indices.emplace(block, indices.size());
    const auto counter = arc_counters.find(block);
    flow.graph.block_counters.push_back(
        counter == arc_counters.end() ? std::nullopt : std::optional(counter->second));
  }

  for (const basic_block block : flow.blocks) {
    const std::size_t old_edge_count = flow.edges.size();
    std::unordered_map<basic_block, std::uint32_t> cases = label_cases(block);
    for (const edge out : block->succs)
      if (is_captured(out)) {
        const profile_count count = out->count();
        flow.graph.edges.push_back(
            {indices[block], indices[out->dest],
             cases.empty() ? (out->flags & EDGE_TRUE_VALUE) != 0 : cases[out->dest],
             count.initialized_p() ? static_cast<double>(count.value()) : 1});
        flow.edges.push_back(out);
      }
    if (flow.edges.size() == old_edge_count) {
      flow.graph.edges.push_back({indices[block], 0});
      flow.edges.push_back(nullptr);
    }
  }

  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple *statement : list_statements(block)) {
      const std::optional<site_annotation> annotation =
          VALUE_HISTOGRAMS(cfun) ? find_annotation(statement) : std::nullopt;
      if (const auto signature = compute_signature(statement, annotation.has_value()))
        flow.graph.anchors.push_back(
            {static_cast<std::uint32_t>(*signature), indices[block],
             annotation.transform([](const site_annotation &site) { return site.ordinal; }),
             is_a<gcond *>(statement) || is_a<gswitch *>(statement)});
    }
  return flow;
}

}  // namespace callheat
