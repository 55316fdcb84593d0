// GCC's headers, in the order that they need. GCC's system.h poisons names that other headers use,
// so the library headers behind core/ come first, and files may then include ours in any order.
#pragma once

// clang-format off
#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <array>
#include <cstdlib>
#include <cxxabi.h>
#include <expected>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <generator>
#include <numeric>
#include <optional>
#include <queue>
#include <ranges>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include "callheat/hooks.h"
#include "callheat/profile-format.h"

#include <gcc-plugin.h>
#include <bversion.h>
#if BUILDING_GCC_MAJOR < 16
#error "callheat requires the plugin headers of GCC 16 or later"
#endif
#include <backend.h>
#include <target.h>
#include <tree.h>
#include <gimple.h>
#include <cfghooks.h>
#include <alloc-pool.h>
#include <tree-pass.h>
#include <stringpool.h>
#include <attribs.h>
#include <ssa.h>
#include <cgraph.h>
#include <context.h>
#include <pass_manager.h>
#include <coverage.h>
#include <diagnostic.h>
#include <flags.h>
#include <opts.h>
#include <toplev.h>
#include <langhooks.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <varasm.h>
#include <calls.h>
#include <builtins.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <predict.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimplify.h>
#include <tree-iterator.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <except.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-ssa.h>
#include <value-prof.h>
#include <graphds.h>
#include <asan.h>
#include <gcov-io.h>
#include <profile.h>
// clang-format on

// From tree-ssa-live.h, which includes a header that is not installed.
void remove_unused_locals();
