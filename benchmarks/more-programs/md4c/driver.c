/* Feeds Markdown to three sets of callbacks: an HTML renderer, an outliner and a word counter. */
#include <md4c-html.h>
#include <md4c.h>

#include "suite.h"

typedef struct {
  char bytes[4096];
  size_t used;
} output_buffer;

typedef struct {
  unsigned heading_level, depth, words;
} reader;

static void flush_output(output_buffer *output) {
  suite_add_bytes(output->bytes, output->used);
  output->used = 0;
}

static void write_html(const MD_CHAR *text, MD_SIZE size, void *context) {
  output_buffer *output = context;
  if (size > sizeof output->bytes - output->used)
    flush_output(output);
  if (size > sizeof output->bytes) {
    suite_add_bytes(text, size);
    return;
  }
  memcpy(output->bytes + output->used, text, size);
  output->used += size;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
  reader *state = context;
  state->depth++;
  if (type == MD_BLOCK_H)
    state->heading_level = ((MD_BLOCK_H_DETAIL *)detail)->level;
  return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context) {
  reader *state = context;
  state->depth--;
  state->heading_level = 0;
  return 0;
}

static int hash_link(MD_SPANTYPE type, void *detail, void *context) {
  if (type == MD_SPAN_A) {
    const MD_ATTRIBUTE *target = &((MD_SPAN_A_DETAIL *)detail)->href;
    suite_add_bytes(target->text, target->size);
  }
  return 0;
}

static int skip_span(MD_SPANTYPE type, void *detail, void *context) { return 0; }

static int hash_heading(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context) {
  const reader *state = context;
  if (state->heading_level) {
    suite_add(state->heading_level + state->depth);
    suite_add_bytes(text, size);
  }
  return 0;
}

static int count_words(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context) {
  reader *state = context;
  if (type == MD_TEXT_NORMAL)
    for (MD_SIZE i = 0; i < size; i++)
      state->words += text[i] != ' ' && (i == 0 || text[i - 1] == ' ');
  return 0;
}

static int process_page(const suite_job *job, const char *page, MD_SIZE size) {
  if (suite_has_operation(job, "html")) {
    static output_buffer output;
    int status = md_html(page, size, write_html, &output, MD_DIALECT_GITHUB, 0);
    flush_output(&output);
    return status;
  }
  int outline = suite_has_operation(job, "outline");
  if (!outline && !suite_has_operation(job, "words"))
    suite_fail("unknown operation", job->operation);
  const MD_PARSER parser = {
      .flags = MD_DIALECT_GITHUB,
      .enter_block = enter_block,
      .leave_block = leave_block,
      .enter_span = outline ? hash_link : skip_span,
      .leave_span = skip_span,
      .text = outline ? hash_heading : count_words,
  };
  reader state = {0};
  int status = md_parse(page, size, &parser, &state);
  suite_add(state.words);
  return status;
}

/* A zero byte separates the pages. */
static void run_job(const suite_job *job) {
  for (const char *page = job->data; page < job->data + job->size;) {
    size_t size = strlen(page);
    if (process_page(job, page, size))
      suite_fail("cannot parse", job->file);
    page += size + 1;
  }
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
