#include "core/support/demangle.h"
#include "core/support/ids.h"

#include "gimple/driver/proposal.h"

#include "gimple/inspect/walk.h"

namespace callheat {

proposal_site proposal_site::create_in(tree function, location_t location,
                                       std::uint64_t discriminator) {
  if (function && LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
    location = DECL_SOURCE_LOCATION(function);
  return {function, location, dump_user_location_t::from_location_t(location), discriminator};
}

proposal_site proposal_site::create_at(gimple *statement, std::uint64_t count,
                                       std::uint64_t trained_site) {
  const location_t location = gimple_location(statement);
  proposal_site site = create_in(current_function_decl, location,
                                 hash_number(gimple_bb(statement)->index, trained_site) +
                                     expand_location(location).column);
  if (LOCATION_LOCUS(location) > BUILTINS_LOCATION)
    site.dump_location = statement;
  site.count = count;
  site.trained_site = trained_site;
  return site;
}

std::string get_display_name(tree decl) { return demangle(get_assembler_name(decl)); }

}  // namespace callheat
