// What a transform gives the driver: for one site, the planned change and the remarks about it.
#pragma once

#include "core/plan/refusal.h"
#include "core/report/decision.h"

#include "compat/gcc-headers.h"

namespace callheat {

// The site that a proposal is about.
struct proposal_site {
  // A statement of the current function. `count` is that of the whole site, if the outcomes' counts
  // are parts of one.
  static proposal_site create_at(gimple *, std::uint64_t count = 0, std::uint64_t trained_site = 0);
  // `discriminator` distinguishes the sites of one function that share a location.
  static proposal_site create_in(tree function, location_t = UNKNOWN_LOCATION,
                                 std::uint64_t discriminator = 0);

  tree function;
  location_t location;
  dump_user_location_t dump_location;
  std::uint64_t discriminator = 0;
  std::uint64_t count = 0;
  std::uint64_t trained_site = 0;
};

// One remark: how a subject is changed, or why it is not.
struct outcome {
  action what;
  std::string subject;
  std::expected<std::string, refusal> method;
  std::uint64_t count = 0;
  std::uint64_t size = 0;  // Estimated instructions added.
  guard_operand operand = guard_operand::none;
};

// The driver calls `apply` at most once, before it resumes the transform. Applying cannot fail.
struct proposal {
  proposal_site site;
  std::vector<outcome> outcomes;
  std::function<void()> apply;  // Empty if every outcome is a refusal.
  // What the remark names if the driver declines the whole site; by default the first outcome's.
  std::string subject;
};

// A transform is a coroutine, so that it plans each site after the previous one has changed.
using proposals = std::generator<proposal>;

inline proposal make_change(const proposal_site &site, outcome change,
                            std::function<void()> apply) {
  return {site, {std::move(change)}, std::move(apply)};
}

inline proposal make_refusal(const proposal_site &site, action what, std::string subject,
                             refusal reason, std::uint64_t count) {
  return {site, {{what, std::move(subject), std::unexpected(reason), count}}};
}

// For a transform of the kind `adjustment`. `function` is null if it concerns no single one.
inline proposal make_adjustment(tree function, std::function<void()> apply) {
  return {proposal_site::create_in(function), {}, std::move(apply)};
}

std::string get_display_name(tree decl);

}  // namespace callheat
