#include "gimple/inspect/traits.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/copy-legality.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

const char *get_trait_attribute(trait fact) {
#define CALLHEAT_TRAIT_ATTRIBUTE(name) "callheat " #name,
  constexpr const char *names[] = {CALLHEAT_TRAITS(CALLHEAT_TRAIT_ATTRIBUTE)};
  return names[std::to_underlying(fact)];
}

bool needs_own_frame(gimple *statement) {
  const auto *call = dyn_cast<gcall *>(statement);
  return call && (gimple_call_must_tail_p(call) || gimple_maybe_alloca_call_p(call));
}

}  // namespace

// Declarations share the tails of their attribute lists, so a list is only extended at its head.
void set_trait_list(tree decl, trait fact, tree list) {
  DECL_ATTRIBUTES(decl) =
      tree_cons(get_identifier(get_trait_attribute(fact)), list, DECL_ATTRIBUTES(decl));
}

tree get_trait_list(tree decl, trait fact) {
  const tree attribute = lookup_attribute(get_trait_attribute(fact), DECL_ATTRIBUTES(decl));
  return attribute ? TREE_VALUE(attribute) : NULL_TREE;
}

void add_trait(tree decl, trait fact) {
  if (!has_trait(decl, fact))
    set_trait_list(decl, fact, NULL_TREE);
}

bool has_trait(tree decl, trait fact) {
  return lookup_attribute(get_trait_attribute(fact), DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

void set_trait_value(tree decl, trait fact, std::uint64_t value) {
  set_trait_list(decl, fact, build_tree_list(NULL_TREE, size_int(value)));
}

std::uint64_t get_trait_value(tree decl, trait fact) {
  const tree list = get_trait_list(decl, fact);
  return list ? tree_to_uhwi(TREE_VALUE(list)) : 0;
}

// A function can read its caller's return address too, so that caller is marked as well.
void mark_return_address_readers() {
  std::set<cgraph_node *> readers;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (fndecl_built_in_p(node->decl, BUILT_IN_RETURN_ADDRESS))
      for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        readers.insert(call->caller);
  for (const cgraph_node *reader : readers) {
    add_trait(reader->decl, trait::reads_return_address);
    for (const cgraph_edge *call = reader->callers; call; call = call->next_caller)
      add_trait(call->caller->decl, trait::reads_return_address);
  }
}

void mark_inlining_hazards() {
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node) {
    if (!has_body(node))
      continue;
    function *body = DECL_STRUCT_FUNCTION(node->decl);
    add_trait(node->decl, trait::inspected);
    // Our counts could make GCC clone the function, and a label address that one copy stored would
    // then take the other into the wrong body.
    if (std::ranges::any_of(list_statements(body), computed_goto_p))
      add_attribute(node->decl, "noclone");
    if (!can_copy_body(body))
      add_trait(node->decl, trait::not_copyable);
    if (std::ranges::any_of(list_statements(body), needs_own_frame))
      add_trait(node->decl, trait::needs_own_frame);
  }
}

}  // namespace callheat
