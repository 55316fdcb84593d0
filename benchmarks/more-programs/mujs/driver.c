/* Runs each script in a fresh interpreter. Scripts report results through emit(). */
#include <mujs.h>

#include "suite.h"

static void emit(js_State *state) {
  for (int i = 1; i < js_gettop(state); i++) {
    if (js_isnumber(state, i))
      suite_add_double(js_tonumber(state, i));
    else
      suite_add_string(js_tostring(state, i));
  }
  js_pushundefined(state);
}

static void run_job(const suite_job *job) {
  js_State *state = js_newstate(NULL, NULL, JS_STRICT);
  js_newcfunction(state, emit, "emit", 0);
  js_setglobal(state, "emit");
  if (js_dostring(state, job->data))
    suite_fail("script failed", job->file);
  js_freestate(state);
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
