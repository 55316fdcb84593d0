// GCC fuses malloc and memset into calloc, but glibc's calloc does not use the thread's cache. This
// keeps the two calls apart for small blocks.
#include "core/plan/length-plan.h"

#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/external-calls.h"
#include "gimple/library/library-functions.h"

namespace callheat {
namespace {

// Also through a PHI that merges the new block with others, as after `if (!p) p = malloc (n)`.
bool is_new_block(tree pointer, bool follows_phi = true) {
  if (TREE_CODE(pointer) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer))
    return false;
  if (auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(pointer)); phi && follows_phi)
    return std::ranges::any_of(std::views::iota(0U, gimple_phi_num_args(phi)), [&](unsigned index) {
      return is_new_block(gimple_phi_arg_def(phi, index), false);
    });
  return gimple_call_builtin_p(SSA_NAME_DEF_STMT(pointer), BUILT_IN_MALLOC);
}

bool clears_small_new_block(gcall *call, const trained_sites &sites) {
  if (find_library_function(call) != library_function::memset ||
      !integer_zerop(gimple_call_arg(call, 1)) || !is_new_block(gimple_call_arg(call, 0)))
    return false;
  if (const tree length = gimple_call_arg(call, 2); tree_fits_uhwi_p(length))
    return tree_to_uhwi(length) <= max_cached_bytes;
  const site_profile *site = sites.find_site(call);
  return site && is_usually_cached_size(*site);
}

// An empty asm hides from GCC that the memset clears the block just allocated.
void hide_block_origin(gcall *clear) {
  gimple_call_set_arg(
      clear, 0, emitter::create_before(clear).emit_opaque_copy(gimple_call_arg(clear, 0), "=r"));
  update_stmt(clear);
}

}  // namespace

proposals propose_keep_malloc(const before_switch_lowering &context) {
  for (gcall *call : collect_external_calls(context.opts))
    if (clears_small_new_block(call, context.sites))
      co_yield make_change(
          proposal_site::create_at(call),
          {action::expand, "memset after malloc", "in place of calloc", get_count(gimple_bb(call))},
          [&] { hide_block_origin(call); });
}

}  // namespace callheat
