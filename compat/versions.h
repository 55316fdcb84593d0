// What depends on the compiler's version or target, behind one signature each.
#pragma once

#include "core/support/result.h"

#include "compat/gcc-headers.h"

namespace callheat {

int get_gcc_major();

// Fails unless the compiler that is running is the one whose headers built the plugin.
result<> check_compiler(const plugin_gcc_version &running);

// The version word that this compiler expects in a .gcda file.
std::uint32_t get_gcov_version();

// Keeps GCC's late warnings, which cannot know why an access is safe, off code that we made.
void silence_warnings(gimple *);
void silence_warnings(tree);

// For a member of a class template in the C++ front end: whether `extern template` covers it.
bool is_extern_template_member(tree function);

// Whether the function's indirect branches go through retpolines.
bool uses_retpolines(tree function);

// Whether no option tells GCC how to copy and clear blocks, or keeps it from calling the C library.
bool has_default_string_strategy();

// Whether the target selects a value of this type by a comparison of that type without a branch.
bool has_select_instruction(tree value_type, tree compared_type);

// The address space of offsets from the thread pointer, if the target has one.
std::optional<addr_space_t> get_thread_address_space();

}  // namespace callheat
