// The three ways to run a build. Each returns the summary, in lines that end in a newline.
#pragma once

#include "tool/build/build-request.h"

namespace callheat {

// `callheat build --train`: instrument, train, clean and rebuild.
std::string run_training_cycle(const build_request &);

// `callheat build` without --train: one optimized build from an existing profile.
std::string run_optimized_build(const build_request &);

// `callheat adopt`: one run of a build that instruments, trains and rebuilds by itself.
std::string run_adopted_build(const build_request &);

}  // namespace callheat
