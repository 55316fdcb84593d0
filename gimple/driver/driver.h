// Runs every transform. It alone applies `disable`, `functions`, `skip`, `limit` and the growth
// budgets, records the decisions, and checks that the counts still add up.
#pragma once

#include "gimple/driver/remarks.h"

namespace callheat {

enum class transform_kind {
  guard,     // Its size is charged to the function's budget, `guard-growth`.
  inlining,  // Its size is charged to the program's budget, `inline-growth`.
  rewrite,   // It has no budget, or one that the tool has applied already.
  // Changes only counts, annotations or symbols that other transforms depend on. It has no remark
  // and no number for `skip` and `limit`, but `limit=0` turns it off.
  adjustment,
};

class transform_driver {
public:
  transform_driver(const options &opts, remarks &output) : opts_(opts), output_(output) {}

  // Whether the options allow any change at all.
  bool is_active() const { return !opts_.disable && opts_.limit > 0; }
  // Whether the function is optimized for speed, and the option `functions` selects it.
  std::expected<void, refusal> check_function(tree decl) const;

  const std::uint64_t &get_size_budget() const { return size_budget_; }
  void set_size_budget(std::uint64_t budget) { size_budget_ = budget; }

  // A stage's transforms run between these two. With a current function, the first sets its budget
  // and the second repairs its SSA form. The second returns whether any code changed.
  void begin_stage();
  bool end_stage();
  void run_transform(const char *name, transform_kind, proposals);

private:
  std::expected<void, refusal> check_proposal(const proposal &, transform_kind);
  void record_refusal(const proposal &, refusal);

  const options &opts_;
  remarks &output_;
  std::uint64_t site_number_ = 0;
  std::uint64_t size_budget_ = 0;
  std::uint64_t initial_size_budget_ = 0;
  bool has_changed_code_ = false;
};

}  // namespace callheat
