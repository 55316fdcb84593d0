/* Compresses a file as one stream or line by line, and checks that it decompresses. */
#include <bzlib.h>

#include "suite.h"

static void check_status(int status) {
  if (status != BZ_OK) {
    char detail[32];
    snprintf(detail, sizeof detail, "status %d", status);
    suite_fail("bzip2", detail);
  }
}

/* `level` is the block size in units of 100 kB. */
static void run_round_trip(char *data, unsigned size, int level, int decompression_count) {
  unsigned compressed_size = size + size / 100 + 600;
  char *compressed = malloc(compressed_size), *restored = malloc(size + 1);
  check_status(BZ2_bzBuffToBuffCompress(compressed, &compressed_size, data, size, level, 0, 0));
  suite_add_bytes(compressed, compressed_size);
  for (int i = 0; i < decompression_count; i++) {
    unsigned restored_size = size + 1;
    check_status(
        BZ2_bzBuffToBuffDecompress(restored, &restored_size, compressed, compressed_size, 0, 0));
    if (restored_size != size || memcmp(restored, data, size))
      suite_fail("bzip2", "the decompressed data differ from the input");
  }
  free(restored);
  free(compressed);
}

static void run_job(const suite_job *job) {
  if (suite_has_operation(job, "archive")) {
    run_round_trip(job->data, job->size, 9, 1);
  } else if (suite_has_operation(job, "distribute")) {
    run_round_trip(job->data, job->size, 5, 4);
  } else if (suite_has_operation(job, "messages")) {
    for (char *line = job->data, *end; (end = strchr(line, '\n')); line = end + 1)
      run_round_trip(line, end - line, 1, 1);
  } else {
    suite_fail("unknown operation", job->operation);
  }
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
