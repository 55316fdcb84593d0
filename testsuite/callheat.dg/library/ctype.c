// The ctype functions follow the thread's locale, also when it changes between calls.
// { dg-options "-fPIE -pie" }
// { dg-build on -set library-calls=on }
//   { dg-final { count-calls toupper|tolower|isalpha|isspace < 10 } }
// { dg-build in-order -flags {-fno-toplevel-reorder -fPIC} -lto no }
//   { dg-final { count-calls isalpha|isspace < 10 } }
// { dg-build off -set library-calls=off -lto no }
//   { dg-final { count-calls toupper|tolower|isalpha|isspace == 400000 } }
#include "test.h"
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// Declared here, as <ctype.h> would expand them by itself.
int toupper(int), tolower(int), isalpha(int), isspace(int);

OPAQUE word classify(int letter) {
  return toupper(letter) * 7 + tolower(letter) * 5 + isalpha(letter) * 3 + isspace(letter);
}

// A locale with one more letter, made here so that none has to be installed.
static locale_t make_locale(void) {
  FILE *file = fopen("charmap", "w");
  fputs("<code_set_name> LATIN\n<escape_char> /\nCHARMAP\n", file);
  for (int byte = 0; byte < 256; byte++)
    fprintf(file, "<U%04X> /x%02x\n", byte, byte);
  fputs("END CHARMAP\n", file);
  fclose(file);
  file = fopen("definition", "w");
  fputs("LC_CTYPE\nupper <U00C4>\nlower <U00E4>\ntoupper (<U00E4>,<U00C4>)\nEND LC_CTYPE\n", file);
  fclose(file);
  CHECK(system("localedef -c -f ./charmap -i ./definition ./umlaut") != -1);
  setenv("LOCPATH", ".", 1);
  return newlocale(LC_CTYPE_MASK, "umlaut", 0);
}

// A thread's table is its own, and is unmapped with a stack this large.
static void *classify_in_thread(void *locale) {
  uselocale(locale);
  return (void *)classify(HIDE(0xe4));
}

static word run_thread(locale_t locale) {
  pthread_attr_t attributes;
  pthread_t thread;
  void *result;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 20);
  CHECK(!pthread_create(&thread, &attributes, classify_in_thread, locale));
  CHECK(!pthread_join(thread, &result));
  return (word)result;
}

// setlocale leaves the tables of other threads as they are, but toupper follows it there too.
static void *convert_after_setlocale(void *barrier) {
  pthread_barrier_wait(barrier);
  pthread_barrier_wait(barrier);
  return (void *)classify(HIDE(0xe4));
}

static word run_during_setlocale(void) {
  pthread_barrier_t barrier;
  pthread_t thread;
  void *result;
  pthread_barrier_init(&barrier, 0, 2);
  CHECK(!pthread_create(&thread, 0, convert_after_setlocale, &barrier));
  pthread_barrier_wait(&barrier);
  CHECK(setlocale(LC_CTYPE, "umlaut"));
  pthread_barrier_wait(&barrier);
  CHECK(!pthread_join(thread, &result));
  return (word)result;
}

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    if (unseen && i == RUNS / 3)
      CHECK(uselocale(make_locale()) && toupper(HIDE(0xe4)) == 0xc4);
    if (unseen && i == RUNS / 2)
      uselocale(LC_GLOBAL_LOCALE);
    sum = sum * 3 + classify(unseen ? (int)(i % 384) - 128 : 'A' + (int)(i % 58));
  }
  if (unseen)
    sum += run_thread(make_locale()) + run_thread(LC_GLOBAL_LOCALE) * 3 + run_during_setlocale() * 5;
  return sum;
}
