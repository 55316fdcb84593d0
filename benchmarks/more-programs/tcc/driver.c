/* Compiles a C translation unit to an ELF object, with or without warnings and assertions. */
#include <libtcc.h>
#include <unistd.h>

#include "suite.h"

static void hash_file(const char *directory, const char *name) {
  FILE *file = suite_open_file(directory, name);
  char buffer[16384];
  for (size_t size; (size = fread(buffer, 1, sizeof buffer, file));)
    suite_add_bytes(buffer, size);
  fclose(file);
}

static void run_job(const suite_job *job) {
  int checked = suite_has_operation(job, "checked");
  if (!checked && !suite_has_operation(job, "compile"))
    suite_fail("unknown operation", job->operation);
  TCCState *compiler = tcc_new();
  tcc_set_options(compiler, checked ? "-nostdinc -Wall -DCHECKED" : "-nostdinc -w");
  tcc_set_output_type(compiler, TCC_OUTPUT_OBJ);
  if (tcc_compile_string(compiler, job->data))
    suite_fail("cannot compile", job->file);

  /* libtcc writes an object only to a named file. */
  char directory[] = "/tmp/suite-XXXXXX", path[64];
  if (!mkdtemp(directory))
    suite_fail("cannot create", directory);
  snprintf(path, sizeof path, "%s/unit.o", directory);
  if (tcc_output_file(compiler, path))
    suite_fail("cannot write", path);
  hash_file(directory, "unit.o");
  unlink(path);
  rmdir(directory);
  tcc_delete(compiler);
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
