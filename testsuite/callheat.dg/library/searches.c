// Searches and spans return what libc does, and read no further.
// { dg-build on -set library-calls=on }
//   { dg-final { scan-remark {expanded call to strchr in find_in_set by a table} } }
//   { dg-final { count-calls strchr|memchr == 0 find_in_.* } }
//   { dg-final { count-calls strchr|memchr|strspn|strcspn|strpbrk < 30000 fast_.* } }
// { dg-build aggressive -set aggressive -lto no }
// { dg-build off -set library-calls=off -lto no }
//   { dg-final { count-calls strchr|memchr == 200000 find_in_.* } }
#include "guarded-page.h"
#include <string.h>

OPAQUE const char *find_in_set(int c) { return strchr("ab\377ba", c); }
OPAQUE const char *find_in_prefix(int c) { return memchr("xa\377b", c, 3); }
OPAQUE char *fast_strchr(char *text, int c) { return strchr(text, c); }
OPAQUE char *fast_memchr(char *text, int c, word n) { return memchr(text, c, n); }
OPAQUE word fast_strspn(char *text) { return strspn(text, "x\377"); }
OPAQUE word fast_strcspn(char *text) { return strcspn(text, "a\377bcdefghijklmnopqrstu"); }
OPAQUE char *fast_strpbrk(char *text) { return strpbrk(text, "ab\377"); }

INLINE word get_offset(const char *match, const char *text) { return match ? match - text : 99; }

word test(int unseen) {
  char *const end = end_of_page();
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const word length = unseen ? percent(i) % 30 : 1;
    char *text = end - length - 1;
    for (word index = 0; index <= length; index++)
      text[index] = index == length ? 0 : unseen ? "xxxxxxa\377"[percent(i + index) % 8] : 'a';
    const int c = unseen ? (int)(i % 700) - 300 : 'a';
    const char *in_set = find_in_set(c), *in_prefix = find_in_prefix(c);
    sum = sum * 3 + (in_set ? strlen(in_set) : 99) + 7 * (in_prefix ? strlen(in_prefix) : 99);
    sum = sum * 3 + get_offset(fast_strchr(text, c), text) + 5 * fast_strspn(text);
    sum = sum * 3 + get_offset(fast_strpbrk(text), text) + 5 * fast_strcspn(text);
    sum = sum * 3 + get_offset(fast_memchr(text, c, length + 1), text);
    if (unseen)
      CHECK(!fast_memchr(end - i % 3, 'q', i % 3));
  }
  return sum;
}
