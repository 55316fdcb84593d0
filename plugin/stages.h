// Runs the transforms that core/transforms.def lists for a stage.
#pragma once

#include "gimple/driver/driver.h"

#include "ipa/driver/unit-context.h"

namespace callheat {

#define CALLHEAT_TRANSFORM(name, stage, ...) proposals propose_##name(const stage &);
#define CALLHEAT_OPTIONAL_TRANSFORM CALLHEAT_TRANSFORM
#include "core/transforms.def"

// Returns whether any code changed.
template <class Stage>
bool run_stage(transform_driver &driver, const Stage &context) {
  driver.begin_stage();
#define CALLHEAT_TRANSFORM(name, stage, kind)                                                      \
  if constexpr (std::same_as<Stage, stage>)                                                        \
    driver.run_transform(#name, transform_kind::kind, propose_##name(context));
#define CALLHEAT_OPTIONAL_TRANSFORM(name, stage, kind, ...)                                        \
  if (context.opts.name) {                                                                         \
    CALLHEAT_TRANSFORM(name, stage, kind)                                                          \
  }
#include "core/transforms.def"
  return driver.end_stage();
}

}  // namespace callheat
