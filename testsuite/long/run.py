#!/usr/bin/env python3
"""The long checks of callheat.

A configuration is (defaults | aggressive) x (no LTO | LTO) x (plain | heap); the optimized
build always has -fchecking. Each check ends with "N passed, N failed", and fails if nothing ran.
A failing case's directory is kept, with its log and a script, repeat.sh, that reruns its commands.

environment:
  CALLHEAT           the tool; if unset, GCC's own -fprofile-generate and -fprofile-use
  CALLHEAT_SCRAMBLE  a program, run as `PROGRAM DIR SEED`, that scrambles a profile
  CC, CXX            the compilers (gcc, g++)
"""

import argparse
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from checks import faults, gcc_tests, random_programs, scale  # noqa: E402
from harness.build import CC, CXX, TOOL  # noqa: E402
from harness.runner import add_common_arguments  # noqa: E402

# Each subcommand's module and default configurations.
CHECKS = {
    "random": (random_programs, "rotate"),
    "gcc-tests": (gcc_tests, "rotate"),
    "scale": (scale, "defaults-heap"),
    "faults": (faults, "defaults,defaults-heap"),
}


def main():
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    subcommands = parser.add_subparsers(required=True, metavar="SUBCOMMAND")
    for name, (module, configs) in CHECKS.items():
        subparser = subcommands.add_parser(name, help=module.__doc__.splitlines()[0],
                                           description=module.__doc__, formatter_class=layout)
        module.add_arguments(subparser)
        add_common_arguments(subparser, configs)
        subparser.set_defaults(run=module.run)
    options = parser.parse_args()
    for command in (TOOL, CC, CXX, random_programs.SCRAMBLE):
        if command and not shutil.which(command[0]):
            parser.error(f"cannot run {command[0]}")
    return options.run(options)


if __name__ == "__main__":
    sys.exit(main())
