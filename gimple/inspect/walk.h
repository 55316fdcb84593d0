// Ranges over a function's statements, and the scope in which to edit one.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// A copy, without debug statements, so that the caller is free to split blocks.
std::vector<gimple *> list_statements(basic_block);
std::vector<gimple *> list_statements(function *);

// Null for an empty block.
gimple *get_last_statement(basic_block);
// The blocks that the entry reaches, in reverse postorder.
std::vector<basic_block> list_blocks_in_order();

std::vector<tree> list_arguments(const gcall *);

// In GCC's estimated instructions.
std::uint32_t estimate_size(basic_block);
std::uint32_t estimate_size(function *);

// What GCC multiplied a sampled profile's counts by; 1 for any other profile.
std::uint64_t get_count_scale();
// The executions of the block in the profile; 0 if it has none.
std::uint64_t get_count(basic_block);
std::uint64_t get_count(const profile_count &);
// False for the small, guessed counts of code that training did not reach.
bool was_executed(basic_block);
constexpr std::uint64_t max_unseen_count = 64;
profile_probability compute_probability(std::uint64_t part, std::uint64_t whole);
// Sets the probabilities of the block's successor edges, given a count for each.
void set_edge_counts(basic_block, std::span<const std::uint64_t> counts);
// Redistributes the executions of the edge's source, with `count` fewer on this edge.
void reduce_edge_count(edge, std::uint64_t count);
// Multiplies all of the function's counts by a fraction of at most 1. None becomes zero: GCC
// divides by the entry's count wherever another block has one.
void scale_counts(cgraph_node *, std::uint64_t numerator, std::uint64_t denominator);

// Without the mark that GCC puts before a name given in `asm`.
std::string get_assembler_name(tree decl);

// Whether the function has a body in SSA form in this process.
bool has_body(cgraph_node *);

// What the symbol refers to or calls, in that order. A symbol may repeat.
std::vector<symtab_node *> list_used_symbols(symtab_node *);
// Whether the predicate holds for the function, or for one that the IPA passes inlined into it.
bool has_inlined_function(const cgraph_node *, bool (*predicate)(tree decl));

// Makes the function current, for a pass over the whole call graph.
class function_scope {
public:
  explicit function_scope(cgraph_node *node) { push_cfun(DECL_STRUCT_FUNCTION(node->decl)); }
  function_scope(const function_scope &) = delete;
  function_scope &operator=(const function_scope &) = delete;
  ~function_scope() { pop_cfun(); }
};

// Brings the current function's loops and SSA form up to date after edits.
void repair_function();

}  // namespace callheat
