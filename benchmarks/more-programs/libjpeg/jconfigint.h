/* The internal settings that CMake would write for x86-64. */
#define PACKAGE_NAME "libjpeg-turbo"
#define VERSION "suite"
#define BUILD "suite"
#define INLINE __inline__ __attribute__((always_inline))
#define THREAD_LOCAL __thread
#define FALLTHROUGH __attribute__((fallthrough));
#define SIZEOF_SIZE_T 8
#define HAVE_BUILTIN_CTZL
