// A counter in a naked function would clobber the registers of its arguments.
// { dg-setup -lto no -flags -fPIC }
#include "test.h"

__attribute__((naked)) static word sum(word, word, word, word) {
  __asm__("lea (%rdi,%rsi), %rax; add %rdx, %rax; add %rcx, %rax; ret");
}
word (*volatile add_all)(word, word, word, word) = sum;

word test(int unseen) { return add_all(unseen, 20, 300, 4000); }
