#include "compat/versions.h"

#include "ipa/train/train.h"

#include "gimple/emit/declare.h"
#include "gimple/gcov/gcov-calls.h"
#include "gimple/gcov/gcov-tail-calls.h"
#include "gimple/inspect/traits.h"
#include "gimple/sites/sites.h"
#include "gimple/train/flow-capture.h"
#include "gimple/train/instrument-heap.h"
#include "gimple/train/instrument.h"
#include "ipa/train/callee-sets.h"
#include "ipa/train/symbol-lists.h"

namespace callheat {
namespace {

std::vector<annotated_site> remove_annotations() {
  std::vector<annotated_site> sites = list_annotated_sites();
  for (const annotated_site &site : sites)
    remove_annotation(site.statement);
  return sites;
}

tree build_text_address(const std::string &text) {
  return build_string_literal(text.size() + 1, text.c_str());
}

}  // namespace

struct trainer::unit_analysis {
  bool keeps_libgcov;
  callee_set dispatchers;
  callee_set allocating_functions;
  symbol_lists symbols;
};

void trainer::instrument(unit &all) {
  take_over_gcov_interface();
  if (std::ranges::any_of(std::array{"register_printf_specifier", "register_printf_function",
                                     "register_printf_modifier"},
                          find_symbol))
    define_private_words(1, {}, CALLHEAT_PRINTF_SECTION);
  for (const unit_function &function : all.functions) {
    if (!has_gcov_instrumentation())
      exempt_function(function.node);
    if (!has_body(function.node))
      continue;
    const function_scope scope(function.node);
    unmark_forced_tail_calls();
    if (is_exempt(function.node))
      remove_annotations();
  }
  if (!has_gcov_instrumentation())
    return;

  const bool keeps_libgcov = flag_test_coverage || opts_.keep_gcda;
  if (keeps_libgcov)
    keep_libgcov();
  else
    drop_libgcov();
  const auto is_instrumented = [](const unit_function &function) {
    return has_body(function.node) && !is_exempt(function.node);
  };
  if (std::ranges::none_of(all.functions, is_instrumented))
    return;
  unit_analysis analysis{keeps_libgcov, callee_set::find_dispatchers(all),
                         opts_.heap ? callee_set::find_allocating_functions(all) : callee_set{},
                         symbol_lists(index_.symbols)};
  for (const unit_function &function : all.functions | std::views::filter(is_instrumented))
    instrument_function(function, analysis);
  index_.files = all.files;
  index_.gcc_major = get_gcc_major();
}

void trainer::instrument_function(const unit_function &function, unit_analysis &analysis) {
  cgraph_node *node = function.node;
  const id key = function.info.self.key;
  const function_scope scope(node);
  function_counters counters = relocate_gcov_counters(analysis.keeps_libgcov);
  index_.functions.push_back(function.info);
  index_.functions.back().shape.flow = encode_flow_graph(capture_flow(counters.arc_counters).graph);
  arrays_.push_back({static_cast<unsigned>(node->profile_id)});
  for (const auto &[array, decl] : counters.arrays)
    arrays_.back().names[array] = get_assembler_name(decl);
  const entry_data entry{key,
                         !DECL_EXTERNAL(node->decl) && !node->only_called_directly_p() &&
                             !DECL_STATIC_CHAIN(node->decl),
                         counters.arrays[gcov_array::time],
                         analysis.symbols.define_function_list(node)};
  store_counters_in_endless_loops();

  const std::vector<annotated_site> sites = remove_annotations();
  std::vector<annotated_site> heap_calls;
  for (const annotated_site &site : sites) {
    const std::optional<site_kind> kind = classify_site(site.statement);
    const bool is_direct = kind == site_kind::direct_call;
    if (is_direct && opts_.caller_clones && analysis.dispatchers.may_contain_callee(site.statement))
      emit_caller_id_store(site);
    if (opts_.heap &&
        (kind == site_kind::allocation || (kind && is_indirect_call(*kind)) ||
         (is_direct && analysis.allocating_functions.may_contain_callee(site.statement))))
      heap_calls.push_back(site);
  }
  recording_site_count_ +=
      instrument_sites(sites, opts_.caller_clones && analysis.dispatchers.contains(node)) +
      counters.histograms.size() + heap_calls.size();
  for (const auto [index, histogram] : std::views::enumerate(counters.histograms)) {
    instrument_histogram(histogram, compute_site_id(key, UINT32_MAX - index));
    if (!analysis.keeps_libgcov)
      remove_gcov_histogram(histogram);
  }
  if (opts_.heap)
    instrument_allocations(heap_calls);
  instrument_entry(entry);
  // The probes change what GCC inlines and infers, and so which late warnings it would give.
  add_trait(node->decl, trait::changed);
  repair_function();
  cgraph_edge::rebuild_edges();
}

void trainer::emit_tables() {
  release_gcov_info();
  if (index_.functions.empty())
    return;
  std::map<unsigned, gcov_shape> shapes = collect_gcov_shapes();
  std::vector<tree> rows;
  for (const auto &[function, arrays] : std::views::zip(index_.functions, arrays_)) {
    gcov_shape &shape = function.shape;
    shape.cfg_checksum = shapes[arrays.gcov_ident].cfg_checksum;
    shape.sizes = shapes[arrays.gcov_ident].sizes;
    for (const auto &[array, name] : arrays.names)
      rows.insert(rows.end(),
                  {build_word_constant(function.self.key),
                   build_word_constant(encode_gcov_detail(shape.cfg_checksum, array, 0)),
                   build_word_constant(shape.sizes[std::to_underlying(array)]),
                   build_fold_addr_expr(find_symbol(name)->decl)});
  }
  if (!rows.empty())
    define_private_words(rows.size(), rows, CALLHEAT_LAYOUT_SECTION);
  const std::string text = write_unit_index(index_);
  const std::vector<tree> unit_words{
      build_text_address(opts_.train), build_text_address(text), build_word_constant(text.size()),
      build_word_constant(hash_text(text)), build_word_constant(recording_site_count_)};
  define_private_words(unit_words.size(), unit_words, CALLHEAT_UNIT_SECTION);
}

}  // namespace callheat
