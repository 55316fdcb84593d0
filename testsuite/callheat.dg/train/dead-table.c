// The program links only if the linker drops a dead table, and the function in it.
// { dg-setup -units other -flags "-ffunction-sections -fdata-sections -Wl,--gc-sections" }
#include "test.h"

void upload(void);

#ifdef UNIT_other
void undefined_function(void);
void upload(void) { undefined_function(); }
#else
void (*const commands[])(void) = {upload};
void run_command(int index) { commands[index](); }

word test(int unseen) { return unseen; }
#endif
