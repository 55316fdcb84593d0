/* An in-memory document store: keeps every record it loads, then scans, fetches and updates. */
#include <jansson.h>

#include "suite.h"

static json_t *store;

static void load_batch(const suite_job *job) {
  json_error_t error;
  json_t *batch = json_loadb(job->data, job->size, 0, &error);
  if (!batch)
    suite_fail(job->file, error.text);
  json_array_extend(store, batch);
  json_decref(batch);
}

/* The job names a field to add up, over the records and their order lines. */
static void sum_field(const char *field) {
  json_int_t sum = 0;
  for (size_t i = 0; i < json_array_size(store); i++) {
    const json_t *record = json_array_get(store, i);
    const json_t *lines = json_object_get(record, "lines");
    sum += json_integer_value(json_object_get(record, field));
    for (size_t j = 0; j < json_array_size(lines); j++)
      sum += json_integer_value(json_object_get(json_array_get(lines, j), field));
  }
  suite_add(sum);
}

static int add_output(const char *text, size_t size, void *context) {
  suite_add_bytes(text, size);
  return 0;
}

/* Each request is a letter (Name, Update or Dump) and the number of a record. */
static void serve_requests(char *requests) {
  for (char *next = requests; *next; next++) {
    char letter = *next;
    json_t *record = json_array_get(store, strtoul(next + 1, &next, 10) % json_array_size(store));
    if (*next != '\n')
      suite_fail("invalid request", "expected a letter, a number and a newline");
    if (letter == 'N') {
      suite_add_string(json_string_value(json_object_get(record, "name")));
    } else if (letter == 'U') {
      json_int_t visits = json_integer_value(json_object_get(record, "visits"));
      json_object_set_new(record, "visits", json_integer(visits + 1));
    } else {
      json_dump_callback(record, add_output, NULL, JSON_COMPACT);
    }
  }
}

static void run_job(const suite_job *job) {
  if (suite_has_operation(job, "load"))
    load_batch(job);
  else if (suite_has_operation(job, "scan"))
    sum_field(job->data);
  else if (suite_has_operation(job, "serve"))
    serve_requests(job->data);
  else
    suite_fail("unknown operation", job->operation);
}

/* Like a server, it exits without freeing its store. */
int main(int argc, char **argv) {
  json_object_seed(1);
  store = json_array();
  return suite_main(argc, argv);
}
