#!/usr/bin/env python3
"""Builds Debian source packages plainly, with stock PGO and with callheat, and compares them.

Every build has the flags of dpkg-buildflags, with all hardening and LTO. Each package is trained on
its own tests. Both of callheat's builds must succeed, give the test results of the plain build,
print no warning that the plain and stock builds lack, and export stock PGO's symbols.

The results of the plain and stock builds are cached, so a rerun repeats only callheat's builds.

environment:
  CALLHEAT  the tool (build/bin/callheat)
  CC, CXX   the compilers (gcc, g++)
"""

import argparse
import dataclasses
import difflib
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from compare.artifacts import compare_exports  # noqa: E402
from cycle import STOCK_USE_FLAGS, BuildResult, PackageBuilder, Recipe  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "callheat"
MAX_PRINTED_DIFFERENCES = 20


def read_recipes() -> dict[str, Recipe]:
    tables = tomllib.loads(Path(__file__).with_name("recipes.toml").read_text())
    return {name: Recipe(name, **table) for name, table in tables.items()}


def find_missing_packages(names: set[str]) -> list[str]:
    return [name for name in sorted(names) if "installed" not in subprocess.run(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", name],
        capture_output=True, text=True).stdout.split()]


def load_or_build_baseline(builder: PackageBuilder) -> dict[str, BuildResult]:
    """The results of the plain build and of stock PGO's two builds. Failures are not cached."""
    environment = builder.environment
    key = [dataclasses.asdict(builder.recipe), STOCK_USE_FLAGS,
           {name: value for name, value in environment.items() if name.endswith("FLAGS")},
           (builder.source_directory / "debian/changelog").read_text().partition("\n")[0],
           subprocess.check_output(f"{environment['CC']} --version", shell=True, text=True)]
    cache_path = builder.work_directory / "baseline.json"
    if cache_path.exists() and (cached := json.loads(cache_path.read_text()))["key"] == key:
        return {name: BuildResult(**fields) for name, fields in cached["results"].items()}
    results = builder.build_plain()
    if not results["plain"].failure:
        results |= builder.build_with_stock_pgo()
    if not any(result.failure for result in results.values()):
        cache_path.write_text(json.dumps({"key": key, "results": results},
                                         default=dataclasses.asdict))
    return results


def compare_test_results(actual: BuildResult, plain: BuildResult) -> list[str]:
    lines = difflib.unified_diff(plain.test_results, actual.test_results, n=0)
    return [f"test result {line}" for line in list(lines)[2:] if not line.startswith("@@")]


def check_baseline(baseline: dict[str, BuildResult]) -> list[str]:
    """Describes what makes the baseline unusable as a reference."""
    return [f"{name} build without callheat: {problem} ({result.log_path})"
            for name, result in baseline.items()
            for problem in ([result.failure] if result.failure
                            else compare_test_results(result, baseline["plain"]))]


def compare_builds(phase: str, actual: BuildResult, baseline: dict[str, BuildResult],
                   has_heap: bool) -> list[str]:
    """Describes how callheat's build of one `phase` differs from the baseline."""
    if actual.failure:
        return [f"{actual.failure} ({actual.log_path})"]
    plain, stock = baseline["plain"], baseline[phase]
    differences = compare_test_results(actual, plain)
    differences += [f"new warning {warning}" for warning in actual.warnings
                    if warning not in stock.warnings + plain.warnings]
    for path in sorted(actual.exports.keys() | stock.exports.keys()):
        if path not in actual.exports or path not in stock.exports:
            differences.append(f"{path} exists in only one build")
            continue
        differences += [f"{path}: {difference}" for difference in compare_exports(
            actual.exports[path], stock.exports[path], is_training=phase == "training",
            has_heap=has_heap)]
    if phase == "optimized" and actual.transform_count == 0:
        differences.append(f"callheat transformed nothing ({actual.log_path})")
    return differences


def check_package(recipe: Recipe, options: argparse.Namespace) -> bool:
    """Prints the verdict on one package, and returns whether it passed."""
    fetch = subprocess.run([ROOT / "scripts/fetch-debian-source", CACHE_DIRECTORY / "debian",
                            recipe.name], stdout=subprocess.PIPE, text=True)
    if fetch.returncode != 0:
        print(f"FAIL {recipe.name}: cannot fetch the source package")
        return False
    source_directory = Path(fetch.stdout.strip())
    work_directory = options.work.resolve() / recipe.name
    work_directory.mkdir(parents=True, exist_ok=True)
    builder = PackageBuilder(recipe, source_directory, work_directory)
    results = load_or_build_baseline(builder)
    differences = check_baseline(results)
    if not differences and not options.baseline_only:
        baseline = results
        results = builder.build_with_callheat(options.tool, [
            *["--heap"] * options.heap, *(f"--set={setting}" for setting in options.set)])
        differences = [f"{phase} build: {difference}" for phase, result in results.items()
                       for difference in compare_builds(phase, result, baseline, options.heap)]
    last = list(results.values())[-1]
    print(f"{'FAIL' if differences else 'PASS'} {source_directory.name} ({recipe.covers}): "
          f"{len(last.test_results)} test results, {sum(map(len, last.exports.values()))} exports, "
          f"{len(last.warnings)} warnings, {last.transform_count} transforms, "
          f"{sum(result.cpu_seconds for result in results.values()):.0f} s of CPU")
    for difference in differences[:MAX_PRINTED_DIFFERENCES]:
        print(f"  {difference}")
    if len(differences) > MAX_PRINTED_DIFFERENCES:
        print(f"  and {len(differences) - MAX_PRINTED_DIFFERENCES} more")
    sys.stdout.flush()
    return not differences


def main() -> int:
    recipes = read_recipes()
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE",
                        help=f"default: {' '.join(recipes)}")
    parser.add_argument("--heap", action="store_true", help="pass --heap to `callheat flags`")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                        help="pass a setting to `callheat flags`")
    parser.add_argument("--baseline-only", action="store_true",
                        help="run and cache only the plain and stock builds")
    parser.add_argument("--work", type=Path, default=CACHE_DIRECTORY / "packages", metavar="DIR",
                        help="where trees, logs and cached results go (default: %(default)s)")
    options = parser.parse_args()
    if unknown_names := set(options.packages) - set(recipes):
        parser.error(f"unknown package {min(unknown_names)}; choose from {', '.join(recipes)}")
    options.tool = shutil.which(os.environ.get("CALLHEAT") or ROOT / "build/bin/callheat")
    if not options.tool and not options.baseline_only:
        parser.error("callheat is not built: run `make`, or set CALLHEAT")
    selected = [recipes[name] for name in options.packages or recipes]
    if missing := find_missing_packages({name for each in selected for name in each.requires}):
        print(f"missing build dependencies; run: apt-get install {' '.join(missing)}",
              file=sys.stderr)
        return 1
    pass_count = sum(check_package(recipe, options) for recipe in selected)
    print(f"{pass_count} passed, {len(selected) - pass_count} failed")
    return int(pass_count < len(selected))


if __name__ == "__main__":
    sys.exit(main())
