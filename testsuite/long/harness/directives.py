"""Reads the DejaGnu directives of a test, as they apply to x86-64 Linux."""

import fnmatch
import re
import shlex

TRIPLET = "x86_64-pc-linux-gnu"
# Any other effective target is taken to hold; a test that then fails under stock PGO is skipped.
ABSENT_TARGETS = {"ia32", "ilp32", "int16", "llp64", "x32", "vxworks", "newlib", "arm_eabi",
                  "c++98_only", "c++11_only", "c++14_only", "c++11_down", "c++14_down"}


def _parse_list(tokens):
    """The words up to the closing brace, with inner braces as nested lists."""
    words = []
    for token in tokens:
        if token == "}":
            break
        words.append(_parse_list(tokens) if token == "{" else token.strip('"'))
    return words


def _matches_target(selector):
    if isinstance(selector, str):
        if selector.count("-") >= 2:
            return any(fnmatch.fnmatch(TRIPLET, pattern) for pattern in selector.split())
        return selector not in ABSENT_TARGETS
    if selector[:1] == ["!"]:
        return not _matches_target(selector[1:])
    combine = all if "&&" in selector else any
    return combine(_matches_target(part) for part in selector if part not in ("&&", "||"))


def _flatten_words(argument):
    if isinstance(argument, str):
        return shlex.split(argument)
    return [word for part in argument for word in _flatten_words(part)]


def read_directives(text):
    """Yields the name and first argument's words of each directive that applies."""
    pattern = r"\{\s*(dg-(?:do|options|additional-options|additional-sources))\s(.*)"
    for name, rest in re.findall(pattern, text):
        arguments = _parse_list(iter(re.findall(r'"[^"]*"|[{}]|[^\s{}]+', rest)))
        selectors = [part[1:] for part in arguments[1:] if part[:1] == ["target"]]
        if arguments and all(map(_matches_target, selectors)):
            yield name, _flatten_words(arguments[0])
