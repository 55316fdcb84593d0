/* Expands and evaluates Scheme expressions in an embedded CHICKEN, and adds up their values. */
#include <chicken.h>

#include "suite.h"

void C_irregex_toplevel(C_word count, C_word *arguments) C_noret;
void C_lolevel_toplevel(C_word count, C_word *arguments) C_noret;
void C_srfi_2d4_toplevel(C_word count, C_word *arguments) C_noret;
void C_library_toplevel(C_word count, C_word *arguments) C_noret;

/* The last unit starts the evaluator and returns to the host. */
static const C_proc units[] = {C_library_toplevel, C_irregex_toplevel, C_lolevel_toplevel,
                               C_srfi_2d4_toplevel, C_default_5fstub_toplevel};

/* Compiled Scheme never returns, so each unit gets this function as its continuation. */
static void start_next_unit(C_word count, C_word *arguments) {
  static int started;
  C_word storage[C_SIZEOF_CLOSURE(1)], *next = storage;
  C_word call[] = {C_SCHEME_UNDEFINED, C_closure(&next, 1, (C_word)start_next_unit)};
  units[started++](2, call);
}

static void run_job(const suite_job *job) {
  static char text[1 << 16];
  if (!CHICKEN_eval_string_to_string(job->data, text, sizeof text)) {
    CHICKEN_get_error_message(text, sizeof text);
    suite_fail(job->file, text);
  }
  suite_add_string(text);
}

int main(int argc, char **argv) {
  if (!CHICKEN_initialize(16 << 20, 0, 0, (void *)start_next_unit))
    suite_fail("chicken", "cannot start");
  CHICKEN_run(NULL);
  return suite_main(argc, argv);
}
