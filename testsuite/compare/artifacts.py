"""Extracts the warnings and the exported symbols of a build, and compares the symbols."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

WARNING_PATTERN = re.compile(
    r"^(?!.*?: note: )(.*?): (?:warning|error): (.*?)(?: \[-W(?:error=)?(\S+)\])?$", re.M)
# Each training runtime exports the state that the modules of a process share.
RUNTIME_SYMBOL_PATTERN = re.compile(r"__gcov|mangle_path |\w*callheat")
# With --heap, a program defines the allocation functions, and libraries export hinted variants.
ALLOCATOR_SYMBOL_PATTERN = re.compile(
    r"\w*callheat|_Z(n[wa]m|d[la]Pv)|(__libc_)?(malloc|calloc|realloc|reallocarray|free|cfree"
    r"|free_sized|free_aligned_sized|aligned_alloc|posix_memalign|memalign|p?valloc|malloc_\w+"
    r"|mallinfo2?|mallopt)[ @]")


def collect_warnings(output: str) -> set[str]:
    """Each diagnostic in a compiler's or linker's `output`, as its location and its option.

    The text stands in only where there is no option, because it can name a clone.
    """
    return {re.sub(r"/tmp/cc\w+", "TEMPORARY", f"{location}: {f'-W{option}' if option else text}")
            for location, text, option in WARNING_PATTERN.findall(output)
            if not text.startswith("using serial compilation")}  # Advice to pass -flto=auto.


def read_exported_symbols(path: Path) -> set[str]:
    """Each defined dynamic symbol of an ELF file, as "NAME@VERSION TYPE BINDING VISIBILITY"."""
    listing = subprocess.check_output(["readelf", "--dyn-syms", "--wide", path], text=True)
    rows = re.findall(r"(?m)^ *\d+: \w+ +\w+ (\w+) +(\w+) +(\w+) +(\w+) (\S+)( \(\d+\))?$", listing)
    # A version index in parentheses marks a copy relocation, which is an import.
    return {f"{name} {kind} {binding} {visibility}"
            for kind, binding, visibility, section, name, version_index in rows
            if section != "UND" and binding != "LOCAL" and not version_index}


def compare_exports(actual: Iterable[str], stock: Iterable[str], *, is_training: bool,
                    has_heap: bool) -> list[str]:
    """Describes each symbol that only one of callheat's build and stock PGO's exports."""
    actual, stock = set(actual), set(stock)
    return [f"{'added' if symbol in actual else 'missing'} export {symbol}"
            for symbol in sorted(actual ^ stock)
            if not (is_training and RUNTIME_SYMBOL_PATTERN.match(symbol))
            and not (has_heap and symbol in actual and ALLOCATOR_SYMBOL_PATTERN.match(symbol))]
