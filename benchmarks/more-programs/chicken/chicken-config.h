/* Settings for an embedded CHICKEN on Linux that loads nothing from disk. */
#define HAVE_ALLOCA_H 1
#define HAVE_ERRNO_H 1
#define HAVE_INTTYPES_H 1
#define HAVE_SIGACTION 1
#define HAVE_SIGPROCMASK 1
#define HAVE_SIGSETJMP 1
#define HAVE_STDINT_H 1
#define HAVE_SYSEXITS_H 1
#define C_STACK_GROWS_DOWNWARD 1
#define C_USE_STD_FEATURE_MACROS
#define C_BINARY_VERSION 11
#define C_CROSS_CHICKEN 0
#define C_USES_SONAME 0
#define C_INSTALL_EGG_HOME "/nonexistent"
#define C_INSTALL_SHARE_HOME "/nonexistent"
#define C_INSTALL_LIB_NAME "chicken"
