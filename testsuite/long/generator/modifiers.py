"""Statements that can precede the body of any function, and that constrain copying or inlining it.

They read and write only `trace`. In their text, `#` stands for the function's name.
"""

PADDING = "{ u64 mixed = trace; MIX16(mixed) trace = mixed; }"

# Inlining these into a loop or a recursive function changes the caller's stack use.
STACK_STATEMENTS = (
    "{ u32 *words = (u32 *)__builtin_alloca(2048 + trace % 64); store_opaque(words, 3);"
    " record(*words); }",
    "{ u32 words[trace % 4 + 1]; store_opaque(words, 5); record(words[0]); }",
    "{ u32 words[60]; store_opaque(words, 7); record(words[0]); }",
)
COPYABLE_STATEMENTS = (
    *STACK_STATEMENTS,
    '__asm__ volatile("test $1, %0; jz .Lskip%=; add $3, %0; .Lskip%=:" : "+r"(trace) : : "cc");',
    '__asm__ volatile("test $2, %0; jz 1f; add $5, %0; 1:" : "+r"(trace) : : "cc");',
    '__asm__ goto("test $4, %0; jz %l1" : : "r"(trace) : "cc" : skip); record(9); skip:;',
    "{ static __thread u32 call_count; record(call_count++); }",
    "{ static u32 call_count; record(call_count++); }",
    "record(toupper((int)(trace & 127)));",
    "{ u64 copy = 0; memcpy(&copy, &trace, trace % 8); record(copy); }",
    "",
)
# A second copy of the function would define a symbol twice, or jump into the first copy.
UNCOPYABLE_STATEMENTS = (
    '__asm__ volatile("test $1, %0; jz #_label; add $7, %0; #_label:" : "+r"(trace) : : "cc");',
    '__asm__ volatile(".pushsection .rodata; #_data: .quad 11; .popsection;'
    ' add #_data(%%rip), %0" : "+r"(trace) : : "cc");',
    "{ static void *const labels[] = {&&even, &&odd}; goto *labels[trace & 1];"
    " even: record(13); odd: record(17); }",
    "{ static void *resume; if (resume) goto *resume;"
    " first: resume = &&second; record(19); goto done;"
    " second: resume = &&first; record(23); done:; }",
)


def draw_prologue(rng, function_name, allows_uncopyable):
    """Returns the statements, and whether GCC can copy a function that has them."""
    is_copyable = not allows_uncopyable or rng.random() < 0.65
    statement = rng.choice(COPYABLE_STATEMENTS if is_copyable else UNCOPYABLE_STATEMENTS)
    has_padding = not is_copyable or rng.random() < 0.6
    return [statement.replace("#", function_name), *[PADDING] * has_padding], is_copyable
