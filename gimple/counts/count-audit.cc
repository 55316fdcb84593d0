#include "gimple/counts/count-audit.h"

#include "compat/output-headers.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"

namespace callheat {

// A row is the true count, GCC's count, the number of statements, and whether GCC optimizes the
// block for size.
void instrument_for_audit() {
  constexpr unsigned row_words = 4;
  std::vector<basic_block> blocks;
  std::vector<tree> words;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (const std::vector<gimple *> statements = list_statements(block);
        !gsi_end_p(gsi_after_labels(block)) &&
        !(bb_has_abnormal_pred(block) && cfun->calls_setjmp)) {
      blocks.push_back(block);
      words.insert(words.end(),
                   {build_word_constant(0), build_word_constant(get_count(block)),
                    build_word_constant(statements.size()),
                    build_word_constant(optimize_bb_for_size_p(block) != OPTIMIZE_SIZE_NO)});
    }
  if (blocks.empty())
    return;
  const tree rows = define_private_words(words.size(), words, "callheat_audit");
  for (const auto [index, counted] : std::views::enumerate(blocks)) {
    emitter code = emitter::create_before(gsi_stmt(gsi_after_labels(counted)));
    const tree counter = build_word_reference(rows, index * row_words);
    code.write_word(counter, code.emit_operation(PLUS_EXPR, code.read_word(counter), 1));
  }
}

void emit_audit_writer() {
  if (asm_out_file && !flag_wpa && !flag_generate_lto)
    fputs(R"(
	.pushsection .text.callheat_write_audit, "axG", @progbits, callheat_write_audit, comdat
	.weak __start_callheat_audit, __stop_callheat_audit
	.hidden __start_callheat_audit, __stop_callheat_audit
.Lcallheat_write_audit:
	lea __start_callheat_audit(%rip), %rsi
	lea __stop_callheat_audit(%rip), %rdx
	sub %rsi, %rdx
	mov $9, %edi
	mov $1, %eax
	syscall
	ret
	.section .fini_array, "awG", @fini_array, callheat_write_audit, comdat
	.p2align 3
	.quad .Lcallheat_write_audit
	.popsection
)",
          asm_out_file);
}

}  // namespace callheat
