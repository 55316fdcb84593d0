// A program that registers its own conversion keeps getting every call, from any module.
// { dg-setup -set aggressive }
//   { dg-final { scan-remark-not {expanded call to snprintf} } }
// { dg-build other-unit -units other }
// { dg-build library -library other -lto no }
#include "test.h"
#include <printf.h>
#include <stdio.h>

void register_conversion(void);

#ifdef UNIT_other
static int print_marker(FILE *stream, const struct printf_info *, const void *const *) {
  return fputs("marker", stream) < 0 ? -1 : 6;
}
static int describe_argument(const struct printf_info *, size_t count, int *types, int *) {
  if (count)
    types[0] = PA_INT;
  return 1;
}
void register_conversion(void) { register_printf_specifier('x', print_marker, describe_argument); }
#else
word test(int unseen) {
  register_conversion();
  char text[20];
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    snprintf(text, sizeof text, "%x", (int)i + unseen);
    sum = sum * 3 + text[0];
  }
  return sum;
}
#endif
