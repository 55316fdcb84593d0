// A program that exercises every transform has no change with `limit=0`.
// { dg-options "-fPIC -mtune=generic" }
// { dg-setup -lto no -heap yes }
// { dg-build all -set aggressive }
//   { dg-final { scan-remarks promoted peeled duplicated versioned inlined kept guarded widened } }
//   { dg-final { scan-remarks cloned redirected hinted created bound converted } }
//   { dg-final { scan-remarks {expanded call to memcmp} {expanded memset} {expanded calls to} } }
// { dg-build none -set {aggressive limit=0} }
//   { dg-final { scan-remark-not {optimized: callheat} } }
//   { dg-final { same-as-options disable } }
// { dg-build plain-profile -profile gcov -heap no -set {aggressive limit=0} }
//   { dg-final { same-as-gcc } }
#include "large-body.h"
#include <cstdlib>
#include <cstring>

struct base {
  virtual word get_value() const { return 1; }
};
struct derived : base {
  word get_value() const override { return 2; }
};
struct fields {
  unsigned narrow : 4, wide : 28;
};
base *volatile object = new derived;
char source[512], destination[512];

word exported(word x) { return x + 9; }
static word large(word value) { MIX16 return value; }
static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static NOINLINE word apply(operation step, word x) { return step(x) + 1; }
static OPAQUE word repeat(operation step, word x) {
  for (word i = 0; i < RUNS; i++)
    x = step(x);
  return x;
}

static OPAQUE word interpret(const unsigned char *next, word value) {
  for (;;)
    switch (*next++) {
    case 0: value += value >> 3; break;
    case 1: MIX(2) break;
    case 2: value -= 5; break;
    case 3: value ^= 77; break;
    case 4: value *= 9; break;
    case 5: value = ~value; break;
    default: return value;
    }
}

static OPAQUE word run_threaded(word x) {
  static const void *const labels[] = {&&again, &&end};
again:
  goto *labels[++x > RUNS];
end:
  return x;
}

static OPAQUE word use_library(fields *bits, word i) {
  bits->narrow = i;
  std::memcpy(destination, source, 200 + i % 100);
  void *block = std::memset(std::malloc(100), 0, 100);
  std::free(HIDE(block));
  return std::memcmp(source, destination, i % 8) < 0;
}

static OPAQUE double choose(double a, double b, double c) { return a < b ? -c : a; }

word call_export(word x) { return exported(x); }

word test(int unseen) {
  static word *blocks[2][2000];
  static unsigned char program[2001];
  fields bits{};
  for (word i = 0; i < 2000; i++) {
    *(blocks[0][i] = static_cast<word *>(std::malloc(64))) = i;
    *(blocks[1][i] = static_cast<word *>(std::malloc(64))) = i;
    program[i] = percent(i) % 6;
  }
  program[2000] = 6;
  word sum = repeat(triple, 1) + interpret(program, 1) + run_threaded(0);
  for (word i = 0; i < RUNS; i++) {
    sum = apply(HIDE(&fold), apply(HIDE(&triple), sum)) + object->get_value() + use_library(&bits, i);
    sum += large(sum) + large(i) + call_export(i) + *blocks[0][i % 2000];
    sum += !dynamic_cast<derived *>(object) + (choose(percent(i), 50, 1) < 0);
  }
  return unseen ? sum / 10 : sum;
}
