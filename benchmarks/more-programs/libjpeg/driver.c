/* Encodes an RGB image as a baseline or progressive JPEG, and decodes it at full or half size.
   An input file holds rows of IMAGE_WIDTH pixels. libjpeg's error handler exits the process. */
#include "suite.h"

#include <jpeglib.h>

enum { IMAGE_WIDTH = 640, ROW_BYTES = 3 * IMAGE_WIDTH };

typedef struct {
  unsigned char *bytes;
  unsigned long size;
} encoded_image;

static encoded_image encode_image(const suite_job *job, int quality, int progressive) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
  encoded_image image = {NULL, 0};
  jpeg_create_compress(&encoder);
  jpeg_mem_dest(&encoder, &image.bytes, &image.size);
  encoder.image_width = IMAGE_WIDTH;
  encoder.image_height = job->size / ROW_BYTES;
  encoder.input_components = 3;
  encoder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, quality, TRUE);
  if (progressive)
    jpeg_simple_progression(&encoder);
  jpeg_start_compress(&encoder, TRUE);
  while (encoder.next_scanline < encoder.image_height) {
    JSAMPROW row = (JSAMPROW)job->data + (size_t)encoder.next_scanline * ROW_BYTES;
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  suite_add_bytes(image.bytes, image.size);
  return image;
}

static void decode_image(encoded_image image, unsigned scale_divisor) {
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors)};
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, image.bytes, image.size);
  jpeg_read_header(&decoder, TRUE);
  decoder.scale_denom = scale_divisor;
  jpeg_start_decompress(&decoder);
  JSAMPLE samples[ROW_BYTES], *row = samples;
  while (decoder.output_scanline < decoder.output_height) {
    jpeg_read_scanlines(&decoder, &row, 1);
    suite_add_bytes(row, 3 * decoder.output_width);
  }
  jpeg_finish_decompress(&decoder);
  jpeg_destroy_decompress(&decoder);
}

static void run_job(const suite_job *job) {
  int progressive = suite_has_operation(job, "progressive");
  int thumbnail = suite_has_operation(job, "thumbnail");
  if (!progressive && !thumbnail && !suite_has_operation(job, "baseline"))
    suite_fail("unknown operation", job->operation);
  encoded_image image = encode_image(job, thumbnail ? 92 : 80, progressive);
  decode_image(image, thumbnail ? 2 : 1);
  free(image.bytes);
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
