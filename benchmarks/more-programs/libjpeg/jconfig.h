/* The public settings that CMake would write: 8-bit samples, no SIMD, no arithmetic coding. */
#define JPEG_LIB_VERSION 62
#define MEM_SRCDST_SUPPORTED 1
#define BITS_IN_JSAMPLE 8
