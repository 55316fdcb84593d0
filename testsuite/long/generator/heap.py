"""Chains of allocation wrappers whose callers keep hot, cold and short-lived blocks."""

from generator.syntax import format_block

# The body of a function that returns `n` words, and the statement that frees `p`.
C_ALLOCATORS = (
    ("return (u32 *)malloc(n * 4);", "free(p);"),
    ("u32 *p = (u32 *)calloc(n, 4); record(p[0] | p[n - 1]); return p;", "free(p);"),
    ("u32 *p = (u32 *)malloc(4); *p = n; p = (u32 *)realloc(p, n * 4); record(*p); return p;",
     "free(p);"),
    ("return (u32 *)realloc(0, n * 4);", "free(p);"),
    ("void *p = aligned_alloc(64, (n * 4 + 63) & ~63u); record((size_t)p % 64); return (u32 *)p;",
     "free(p);"),
    ("void *p = 0; record(posix_memalign(&p, 32, n * 4)); record((size_t)p % 32); return (u32 *)p;",
     "free(p);"),
)
CXX_ALLOCATORS = (
    ("return new u32[n];", "delete[] p;"),
    ("u32 *p = new u32[n](); record(p[n - 1]); return p;", "delete[] p;"),
    ("return new (std::nothrow) u32[n];", "delete[] p;"),
    ("return (new @node)->word;", "delete reinterpret_cast<@node *>(p);"),
    ("void *p = operator new(n * 4, std::align_val_t(64)); record((size_t)p % 64);"
     " return (u32 *)p;",
     "operator delete(p, std::align_val_t(64));"),
)
MAX_WORDS = 40


def _write_wrappers(scenario, allocate):
    """Returns the name of the outermost."""
    scenario.define_function("u32 *@wrap0(u32 n)", [allocate])
    depth = scenario.rng.randint(0, 3)
    for level in range(1, depth + 1):
        inner = f"@wrap{level - 1}"
        scenario.define_function(f"u32 *@wrap{level}(u32 n)", [scenario.rng.choice((
            f"return {inner}(n);",
            f"u32 *p = {inner}(n); if (!p) __builtin_trap(); return p;",
            f"static u32 calls; record(calls++); return {inner}(n);",
            f"u32 *(*volatile through)(u32) = {inner}; return through(n);",
            f"return n % 4 ? @wrap{level}(n + 1) : {inner}(n);",
        ))])
    return f"@wrap{depth}"


def write_allocations(scenario):
    call_unit = scenario.choose_unit()
    allocators = C_ALLOCATORS
    if scenario.cxx and scenario.draw_boolean(0.7):
        allocators = CXX_ALLOCATORS
        scenario.add_declaration(f"#include <new>\nunion @node {{ u32 word[{MAX_WORDS}]; }};")
    allocate, release = scenario.rng.choice(allocators)
    wrapper = _write_wrappers(scenario, allocate)
    scenario.define_function("void @release(u32 *p)", ["record(p[p[0] - 1]);", release], call_unit)
    # A block's first word is its length, and its last shows whether another block overlaps it.
    makers = ["@make0", "@make1", "@make2"]
    for maker in makers:
        words = scenario.rng.choice(("4", "16", str(MAX_WORDS), f"3 + x % {MAX_WORDS - 2}"))
        scenario.define_function(f"u32 *{maker}(u32 x)", [
            f"u32 n = {words}, *p = {wrapper}(n);",
            "p[0] = n; p[1] = 0; p[n - 1] = x;",
            "return p;",
        ], call_unit)
    hot, cold, short_lived = scenario.shuffle_items(makers)
    body = [
        format_block("if (i < 1000)", [f"hot[i] = {hot}(x);", f"cold[i] = {cold}(~x);"]),
        f"if (i % 4 == 0) @release({short_lived}(x));",
        "u32 live = i < 1000 ? i + 1 : 1000;",
        "for (u32 k = 0; k < 48; k++) record(hot[(x / 2 + k * 17) % live][1]++);",
        f"if ({scenario.make_index(8)} == 7 && x % 16 == 0) record(cold[i % live][1]++);",
    ]
    if release == "free(p);" and scenario.draw_boolean(0.5):
        body.append(f"if (i % 32 == 0) hot[i % live] = (u32 *)realloc(hot[i % live], "
                    f"{MAX_WORDS * 4} + x % 999);")
    scenario.define_hot_loop(
        call_unit, body, iterations=3000, before=["static u32 *hot[1000], *cold[1000];"],
        after=["for (u32 k = 0; k < 1000; k++) @release(hot[k]), @release(cold[k]);"])
