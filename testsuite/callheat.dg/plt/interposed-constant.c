// An inlined export still reads the constant that the program has put in place of the library's.
// { dg-setup -library other }
// { dg-build default }
//   { dg-final { scan-remarks {bound calls to read_entry} {bound calls to read_first} } }
// { dg-build aggressive -set aggressive -flags -fnon-call-exceptions }
#include "test.h"

extern const word entries[4], others[4];
typedef struct { word parts[4]; } row;
extern const row rows[2];
word run(word);

#if defined UNIT_other
const word entries[4] = {1, 2, 3, 4}, others[4] = {5, 6, 7, 8};
word read_entry(word index) { return entries[index % 4]; }
const row rows[2] = {{{1}}, {{2}}};
word read_part(row value) { return value.parts[0]; }
word read_row(word index) { return read_part(rows[index % 2]); }
word read_first(const word *table) { return table[0]; }
const word *choose_table(int is_other) { return is_other ? others : entries; }
word run(word count) {
  word sum = 0;
  for (word i = 0; i < count; i++)
    sum = sum * 3 + read_entry(1) + 7 * read_first(entries) + choose_table(1)[2] + read_row(1);
  return sum;
}
#else
const word entries[4] = {10, 20, 30, 40}, others[4] = {50, 60, 70, 80};
const row rows[2] = {{{100}}, {{200}}};
word test(int unseen) { return run(RUNS + unseen); }
#endif
