#include "compat/versions.h"

#include <memmodel.h>
#include <plugin-version.h>
#include <tm_p.h>

namespace callheat {

int get_gcc_major() { return GCCPLUGIN_VERSION_MAJOR; }

// GCC's own check also compares configure arguments, which a distribution's rebuild may change.
result<> check_compiler(const plugin_gcc_version &running) {
  const auto name = [](const plugin_gcc_version &version) {
    return std::string(version.basever) + " (" + version.datestamp + ")";
  };
  if (name(running) == name(gcc_version))
    return {};
  return make_failure("this plugin was built for GCC " + name(gcc_version) + ", not for GCC " +
                      name(running) +
                      "; build one with 'make TARGET_GCC=<this compiler>', and set CC " +
                      "to that compiler for 'callheat flags'");
}

std::uint32_t get_gcov_version() {
  const std::string_view phase = gcc_version.devphase;
  const std::uint32_t status = phase.empty() || phase == "prerelease" ? '*' : phase[0];
  return ('A' + GCCPLUGIN_VERSION_MAJOR / 10) << 24 | ('0' + GCCPLUGIN_VERSION_MAJOR % 10) << 16 |
         ('0' + GCCPLUGIN_VERSION_MINOR) << 8 | status;
}

// suppress_warning would disable warnings for everything at the location, the user's own code
// included. This bit alone disables all warnings for one statement or expression.
void silence_warnings(gimple *statement) { statement->no_warning = 1; }
void silence_warnings(tree expression) { expression->base.nowarning_flag = 1; }

// DECL_INTERFACE_KNOWN, from cp-tree.h, which cannot be included after the diagnostic headers.
bool is_extern_template_member(tree function) {
  return DECL_LANG_FLAG_5(function) && DECL_EXTERNAL(function) && !DECL_INITIAL(function);
}

#ifdef __x86_64__
bool uses_retpolines(tree function) {
  if (const tree attribute = lookup_attribute("indirect_branch", DECL_ATTRIBUTES(function)))
    return strcmp(TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute))), "keep") != 0;
  return ix86_indirect_branch != indirect_branch_keep;
}

std::optional<addr_space_t> get_thread_address_space() {
  return TARGET_TLS_DIRECT_SEG_REFS && TARGET_LP64 ? std::optional(DEFAULT_TLS_SEG_REG)
                                                   : std::nullopt;
}

bool has_select_instruction(tree value_type, tree compared_type) {
  const auto is_sse = [](tree type) {
    return TARGET_SSE2 && TARGET_SSE_MATH &&
           (TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode);
  };
  const auto is_word = [](tree type) {
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) <= 64 &&
           TREE_CODE(type) != BITINT_TYPE;
  };
  return is_sse(value_type)
             ? TYPE_MODE(value_type) == TYPE_MODE(compared_type)
             : is_word(value_type) && (is_word(compared_type) || is_sse(compared_type));
}

// -ffreestanding and -fno-builtin turn off loop distribution patterns, which LTO also sees.
bool has_default_string_strategy() {
  return flag_tree_loop_distribute_patterns && flag_inline_stringops == ILSOP_NONE &&
         ix86_stringop_alg == no_stringop && !TARGET_INLINE_ALL_STRINGOPS &&
         !TARGET_INLINE_STRINGOPS_DYNAMICALLY && !ix86_tune_memcpy_strategy &&
         !ix86_tune_memset_strategy && ix86_cmodel != CM_KERNEL;
}
#else
std::optional<addr_space_t> get_thread_address_space() { return std::nullopt; }
bool has_default_string_strategy() { return false; }
bool uses_retpolines(tree) { return false; }
bool has_select_instruction(tree, tree) { return false; }
#endif

}  // namespace callheat
