"""Memory, string, format and character-class calls with varied lengths."""

LENGTHS = (0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33, 48, 64, 100)
WORDS = ("", "a", "if", "in", "int", "into", "else", "while", "whilst", "continue", r"\377\200",
         r"i\377", "a rather longer word", "a rather longer worm")
CLASSES = ("isalpha", "isdigit", "isspace", "isupper", "islower", "isalnum", "isxdigit", "ispunct")

# Both buffers hold 128 bytes; `n` is at most 100 and `offset` below 16.
CALLS = (
    "memcpy(a + offset, b + (x >> 4 & 7), n);",
    "record((u64)((char *)memcpy(b, a + offset, n) - b));",
    "memmove(a + offset, a + (x >> 4 & 15), n);",
    "record((u64)((char *)memmove(b + 3, b + offset, n) - b));",
    "memset(a + offset, (int)(x >> 8), n);",
    "memset(b + offset, 0, n);",
    "memcpy(b, a, 112); b[x % 112] ^= (char)(x >> 9); record(get_sign(memcmp(a, b, n)));",
    "memcpy(b, a, 112); b[x % 112] ^= 1; record(memcmp(a + offset, b + offset, n) == 0);",
    "record(get_sign(strcmp(word, {word})));",
    "record(!strcmp(word, {word}) ? 1 : !strcmp({other}, word) ? 2 : 3);",
    "record(get_sign(strcmp(word, @words[x % 6])));",
    "record(get_sign(strncmp(word, {word}, n)));",
    "record(strncmp(word, {word}, {length}) == 0);",
    "record(strlen(word));",
    "a[offset + n] = 0; record(strlen(a + offset)); a[offset + n] = 'z';",
    "memcpy(a + offset, word, strlen(word) + 1);",
    "record({test}((int)(x % 257) - 1) != 0);",
    "for (const char *p = word; *p; p++) record(!({test})((unsigned char)*p));",
    "record({convert}((int)(x % 257) - 1));",
    "b[offset] = (char)({convert})((unsigned char)a[offset]);",
    "record(__builtin_strchr({word}, (int)(x % 300) - 20) != 0);",
    "{{ const char *p = __builtin_strchr(word, x % 3 ? 'i' : 0); record(p ? p - word : 99); }}",
    "{{ void *p = __builtin_memchr(a, a[x & 7], n); record(p ? (char *)p - a : 999); }}",
    "record(__builtin_strspn(word, {word}) + 64 * __builtin_strcspn(word, {other}));",
    "record(__builtin_strpbrk(word, {word}) == word + 1);",
    'record(__builtin_snprintf(a, n, "%d %s", (int)x >> offset * 2, word));',
    'record(__builtin_sprintf(b + offset, "%04x%c%lu%%", x >> 12, a[0], (size_t)x >> offset));',
)


def write_string_calls(scenario):
    rng = scenario.rng
    call_unit = scenario.choose_unit()
    words = [f'"{word}"' for word in rng.sample(WORDS, 6)]
    scenario.add_declaration("#include <ctype.h>")
    scenario.define_table("const char *", "@words", words, scenario.choose_unit())
    scenario.define_table("unsigned char", "@lengths",
                          [str(n) for n in scenario.make_editable_rng().sample(LENGTHS, 8)],
                          scenario.choose_unit())
    calls = [call.format(word=scenario.make_editable_rng().choice(words), other=rng.choice(words),
                         length=rng.choice(LENGTHS), test=rng.choice(CLASSES),
                         convert=rng.choice(("tolower", "toupper")))
             for call in rng.sample(CALLS, rng.randint(4, 8))]
    length_type = rng.choice(("size_t", "size_t", "u32", "int", "unsigned char"))
    scenario.define_function(
        f"void @work(char *a, char *b, {length_type} n, const char *word, u32 x)",
        ["u32 offset = x & 15;", *calls], call_unit)
    scenario.define_hot_loop(call_unit, [
        "a[x & 127] = (char)(x >> 7);",
        f"size_t n = @lengths[{scenario.make_index(8)}];",
        f"@work(a, b, n, @words[{scenario.make_index(6)}], x);",
        "for (u32 k = 0; k < 16; k++) record(store[0][k] + store[1][k] * 3);",
    ], before=["static u64 store[2][16];",
               "char *a = (char *)store[0], *b = (char *)store[1];",
               "for (u32 k = 0; k < 128; k++) a[k] = b[127 - k] = (char)(k * 7 + 1);"])
