// Units can compile an inline function differently, and the linker keeps only one variant. The
// variant that has the profile is therefore cloned, and hot calls go to that clone.
#pragma once

#include "gimple/driver/context.h"

#include "ipa/profile/unit.h"

namespace callheat {

// The key of the hottest body of a COMDAT function that was compiled in several ways, or 0.
inline id find_hottest_comdat_variant(tree decl, const transform_context &context) {
  if (!context.opts.keep_comdat || !DECL_COMDAT(decl) || DECL_EXTERNAL(decl))
    return 0;
  const std::optional<name_profile> name =
      context.sites.get_prepared_profile()->name(compute_decl_name_id(decl));
  return name && name->functions.size() > 1 ? name->hottest : 0;
}

}  // namespace callheat
