// Marks each allocation with the temperature that this version of its function gives it.
// gimple/heap/hints.cc changes the call much later.
#include "gimple/emit/declare.h"
#include "gimple/sites/sites.h"

#include "ipa/driver/unit-context.h"

namespace callheat {

proposals propose_hint_annotations(const promotion_stage &context) {
  for (auto [statement, annotation] : list_annotated_sites())
    if (const site_choice *choice = context.copy.find_choice(annotation.ordinal);
        choice && choice->hint != temperature::neither &&
        classify_site(statement) == site_kind::allocation)
      co_yield make_adjustment(current_function_decl, [&] {
        annotation.hint = choice->hint;
        annotation.hinted_bytes = choice->bytes;
        remove_annotation(statement);
        attach_annotation(statement, annotation);
        add_attribute(current_function_decl, "no_icf");
      });
}

}  // namespace callheat
