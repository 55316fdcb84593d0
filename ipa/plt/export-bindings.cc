// Makes the local versions of ipa/plt/local-versions.cc call one another, and the library's
// exports, directly. A constructor compares the address of each name that is so bound with that of
// the library's own definition. It clears a dispatcher's interposition word only if none of the
// names that its local version depends on is interposed; until then the stock version runs.
#include "core/plan/binding-plan.h"

#include "gimple/driver/context.h"
#include "gimple/emit/local-alias.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

#include "ipa/plt/exports.h"

namespace callheat {
namespace {

// The dispatcher's call to the version of this kind; null for any other function.
cgraph_edge *find_version_call(cgraph_node *node, trait kind) {
  if (has_trait(node->decl, trait::dispatcher))
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
      if (has_trait(call->callee->decl, kind))
        return call;
  return nullptr;
}

varpool_node *find_interposition_word(cgraph_node *dispatcher) {
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; dispatcher->iterate_reference(index, reference); index++)
    if (has_trait(reference->referred->decl, trait::interposition_word))
      return dyn_cast<varpool_node *>(reference->referred);
  return nullptr;
}

std::vector<cgraph_node *> list_functions(trait kind) {
  std::vector<cgraph_node *> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_trait(node->decl, kind))
      functions.push_back(node);
  return functions;
}

std::vector<cgraph_edge *> list_direct_calls(const std::vector<cgraph_node *> &callers) {
  std::vector<cgraph_edge *> calls;
  for (const cgraph_node *caller : callers)
    for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
      if (!call->speculative)
        calls.push_back(call);
  return calls;
}

// Makes a call to a dispatcher go to one of its versions. Returns false for any other call.
bool bypass_dispatcher(cgraph_edge *call, trait kind) {
  cgraph_node *dispatcher = call->callee->ultimate_alias_target();
  const cgraph_edge *version_call = find_version_call(dispatcher, kind);
  if (!version_call)
    return false;
  call->redirect_callee(version_call->callee);
  if (cgraph_edge *local_call = find_version_call(dispatcher, trait::local_version);
      local_call && !has_trait(call->caller->decl, trait::stock_version) &&
      call->count.ipa().nonzero_p()) {
    dispatcher->count = (dispatcher->count - call->count.ipa()).force_nonzero();
    local_call->count = dispatcher->count;
  }
  return true;
}

// Whether stock GCC may call the unit's own definition too. It does so for an inline function only
// by inlining or cloning it.
bool can_bypass_name(cgraph_node *name) {
  return name->get_availability() > AVAIL_INTERPOSABLE &&
         (targetm.binds_local_p(name->decl) || !has_attribute(name->decl, "noinline"));
}

struct export_use {
  cgraph_node *name;
  std::vector<cgraph_edge *> calls;
};

std::vector<export_use> collect_export_uses(const std::vector<cgraph_edge *> &calls) {
  std::vector<export_use> uses;
  std::map<const cgraph_node *, std::size_t> indices;
  for (cgraph_edge *call : calls)
    if (is_bindable_export(call->callee)) {
      const auto [entry, is_new] = indices.try_emplace(call->callee, uses.size());
      if (is_new)
        uses.push_back({call->callee});
      uses[entry->second].calls.push_back(call);
    }
  return uses;
}

class library_binder {
public:
  explicit library_binder(std::vector<cgraph_node *> versions)
      : versions_(std::move(versions)), infos_(versions_.size()) {
    for (const auto [index, version] : std::views::enumerate(versions_))
      indices_[version] = index;
  }

  std::vector<cgraph_edge *> list_calls() const { return list_direct_calls(versions_); }

  void bind_export(const export_use &use) {
    auto *body = get_local_alias(use.name);
    for (cgraph_edge *call : use.calls) {
      infos_[indices_.at(call->caller)].bound_names |= get_export_bit(bound_names_.size());
      if (!bypass_dispatcher(call, trait::local_version))
        call->redirect_callee(body);
      add_trait(call->callee->ultimate_alias_target()->decl, trait::bound);
    }
    bound_names_.emplace_back(use.name, body);
  }

  void connect_versions() {
    for (cgraph_edge *call : list_calls()) {
      if (can_bypass_name(call->callee))
        bypass_dispatcher(call, trait::local_version);
      if (const auto callee = indices_.find(call->callee->ultimate_alias_target());
          callee != indices_.end())
        infos_[callee->second].callers.push_back(indices_.at(call->caller));
    }
    const std::vector<export_mask> masks = plan_export_masks(infos_);
    std::set<const cgraph_node *> unconditional;
    for (cgraph_node *dispatcher : list_functions(trait::dispatcher))
      if (const cgraph_edge *local_call = find_version_call(dispatcher, trait::local_version)) {
        const export_mask mask = masks[indices_.at(local_call->callee)];
        configure_dispatcher(dispatcher, mask);
        if (!mask)
          unconditional.insert(dispatcher);
      }
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
      for (cgraph_edge *call : list_direct_calls({node}))
        if (!can_bypass_name(call->callee))
          continue;
        else if (unconditional.contains(call->callee->ultimate_alias_target()))
          bypass_dispatcher(call, trait::local_version);
        else if (has_trait(node->decl, trait::stock_version))
          bypass_dispatcher(call, trait::stock_version);
    if (!conditional_words_.empty())
      emit_constructor();
  }

private:
  void configure_dispatcher(cgraph_node *dispatcher, export_mask mask) {
    varpool_node *word = find_interposition_word(dispatcher);
    cgraph_edge *stock_call = find_version_call(dispatcher, trait::stock_version);
    gcc_assert(word);
    set_initializer(word->decl, {build_word_constant(mask != 0)});
    if (mask) {
      conditional_words_.emplace_back(word->decl, mask);
      if (stock_call)
        stock_call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
      return;
    }
    TREE_READONLY(word->decl) = 1;
    word->force_output = false;
    if (stock_call) {
      stock_call->redirect_callee(cgraph_node::get_create(builtin_decl_unreachable()));
      stock_call->inline_failed = CIF_UNREACHABLE;
    }
  }

  //   address = &name;  interposed |= (address != &body) * bit;  ...
  //   word = interposed & mask;  ...
  void emit_constructor() const {
    const tree temporaries = define_private_words(2);
    const auto get_temporary = [&](unsigned index) {
      return build_word_reference(temporaries, index);
    };
    // Volatile, so that GCC draws no conclusion from the two names having one body.
    const auto get_address_temporary = [&] {
      const tree reference = get_temporary(1);
      TREE_THIS_VOLATILE(reference) = TREE_SIDE_EFFECTS(reference) = 1;
      return reference;
    };
    const auto build_address = [](cgraph_node *node) {
      return fold_convert(uint64_type_node, build_fold_addr_expr(node->decl));
    };
    const auto build_operation = [](tree_code code, tree left, tree right) {
      return build2(code, uint64_type_node, left, right);
    };
    tree statements = NULL_TREE;
    const auto add_store = [&](tree destination, tree value) {
      append_to_statement_list_force(build_operation(MODIFY_EXPR, destination, value), &statements);
    };
    for (const auto [index, binding] : std::views::enumerate(bound_names_)) {
      add_store(get_address_temporary(), build_address(binding.first));
      const tree differs = build2(NE_EXPR, boolean_type_node, get_address_temporary(),
                                  build_address(binding.second));
      const tree bit = build_operation(MULT_EXPR, fold_convert(uint64_type_node, differs),
                                       build_word_constant(get_export_bit(index)));
      add_store(get_temporary(0), build_operation(BIT_IOR_EXPR, get_temporary(0), bit));
    }
    for (const auto &[word, mask] : conditional_words_)
      add_store(build_word_reference(word, 0),
                build_operation(BIT_AND_EXPR, get_temporary(0), build_word_constant(mask)));
    cgraph_build_static_cdtor('I', statements, DEFAULT_INIT_PRIORITY);
  }

  std::vector<cgraph_node *> versions_;
  std::vector<local_version_info> infos_;  // One for each version.
  std::map<const cgraph_node *, std::size_t> indices_;
  std::vector<std::pair<cgraph_node *, cgraph_node *>>
      bound_names_;  // With the body's local alias.
  std::vector<std::pair<tree, export_mask>> conditional_words_;
};

}  // namespace

proposals propose_export_bindings(const before_constant_propagation &context) {
  std::vector<cgraph_node *> versions = list_functions(trait::local_version);
  if (versions.empty() || context.opts.limit == 0)
    co_return;
  library_binder binder(std::move(versions));
  for (const export_use &use : collect_export_uses(binder.list_calls())) {
    // Every name costs a symbol lookup at start-up. One that is bound is bound in cold calls too,
    // where it would otherwise make the callers' variables escape.
    const cgraph_edge *hottest = std::ranges::max(
        use.calls, {}, [](const cgraph_edge *call) { return get_count(call->count); });
    if (context.opts.promote_plt && get_count(hottest->count) >= context.opts.min_count)
      co_yield make_change(
          proposal_site::create_in(hottest->caller->decl, UNKNOWN_LOCATION, use.name->get_uid()),
          {action::bind, "calls to " + get_display_name(use.name->decl),
           "to the library's own definition", get_count(hottest->count)},
          [&] { binder.bind_export(use); });
  }
  // Not optional: after any binding, the local versions are valid only behind their words.
  binder.connect_versions();
}

}  // namespace callheat
