/* The settings that configure would write, for a compiler that reads no installed file. */
#define TCC_VERSION "0.9.27"
#define CONFIG_TCCDIR "/nonexistent"
