"""Recipes for the builds that callheat is compared with: GCC's, Clang's and BOLT's."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from . import gcda
from .builds import Build, Builder
from .programs import EXECUTABLE
from .system import SuiteError
from .toolchain import Toolchain, find_llvm_tool, get_clang, get_gcc, query_version

GCC_LTO = ["-flto"]
GCC_USE = ["-fprofile-use", "-Wno-missing-profile"]
CLANG_LTO = ["-flto=thin"]
CLANG_LINK = ["-fuse-ld=lld"]
CLANG_PROFILE = "train.profdata"
# The flags after the first let the profiler unwind and name each calling context.
CLANG_MEMPROF = [
    "-fmemory-profile",
    "-gmlt",
    "-fdebug-info-for-profiling",
    "-fno-omit-frame-pointer",
    "-mno-omit-leaf-frame-pointer",
    "-fno-optimize-sibling-calls",
]
# BOLT's promotion guards compare with link-time addresses, which never match in a PIE.
BOLT_INPUT = ["-fno-reorder-blocks-and-partition", "-fno-pie"]
BOLT_LINK = ["-no-pie", "-Wl,--emit-relocs"]
BOLT_LAYOUT = [
    "--reorder-blocks=ext-tsp",
    "--reorder-functions=cdsort",
    "--split-functions",
    "--split-all-cold",
    "--split-eh",
    "--jump-tables=move",
    "--lite=0",
]
BOLT_ICP = ["--indirect-call-promotion=all"]


def build_untrained(
    builder: Builder, name: str, tools: Toolchain, flags: list[str], link_flags: Sequence[str] = ()
) -> Build:
    """A build that needs no training of its own."""
    commands = builder.make_commands(tools, flags, link_flags)
    build = Build(builder.get_build_directory(name, commands.compute_key()), commands)
    with builder.open_build(build) as missing:
        if missing:
            builder.compile_modules(build, commands)
    return build


def build_gcc_instrumented(
    builder: Builder, name: str, flags: list[str], link_flags: Sequence[str] = ()
) -> Build:
    flags = [*flags, "-fprofile-generate"]
    return build_untrained(builder, f"{name}-training", get_gcc(), flags, link_flags)


def build_gcc(
    builder: Builder, name: str, flags: list[str], link_flags: Sequence[str] = ()
) -> Build:
    instrumented = build_gcc_instrumented(builder, name, flags, link_flags)
    use = builder.make_commands(get_gcc(), [*flags, *GCC_USE], link_flags)
    workload = builder.training_workload
    build = Build(builder.get_build_directory(name, use.compute_key(), workload.key), use)
    with builder.open_build(build) as missing:
        if missing:
            depth = len(instrumented.directory.resolve().parts) - 1
            env = {"GCOV_PREFIX": str(build.directory), "GCOV_PREFIX_STRIP": str(depth)}
            workload.run_processes([instrumented.binary], env)
            if builder.training_kind == "train" and not any(build.directory.glob("*.gcda")):
                raise SuiteError(f"{instrumented.binary} wrote no profile to {build.directory}")
            builder.compile_modules(build, use)
    return build


def build_gcc_lto(builder: Builder) -> Build:
    return build_gcc(builder, "gcc-lto", GCC_LTO)


def build_gcc_without_icp(builder: Builder) -> Build:
    parent = build_gcc_lto(builder)
    use = builder.make_commands(get_gcc(), [*GCC_LTO, *GCC_USE])
    build = Build(builder.get_build_directory("gcc-lto-noicp", parent.directory.name), use)
    with builder.open_build(build) as missing:
        if missing:
            for path in parent.directory.glob("*.gcda"):
                (build.directory / path.name).write_bytes(gcda.read_without_indirect_calls(path))
            builder.compile_modules(build, use)
    return build


def build_clang(builder: Builder) -> Build:
    tools, workload = get_clang(), builder.training_workload
    flags = [*CLANG_LTO, "-fprofile-generate"]
    instrumented = build_untrained(builder, "clang-lto-training", tools, flags, CLANG_LINK)
    directory = builder.get_build_directory("clang-lto", instrumented.directory.name, workload.key)
    flags = [*CLANG_LTO, f"-fprofile-use={directory / CLANG_PROFILE}"]
    use = builder.make_commands(tools, flags, CLANG_LINK)
    build = Build(directory, use)
    with builder.open_build(build) as missing:
        if missing:
            # %m gives each module a file of its own, into which every process merges its counts.
            env = {"LLVM_PROFILE_FILE": str(directory / "%m.profraw")}
            workload.run_processes([instrumented.binary], env)
            raw_profiles = sorted(directory.glob("*.profraw"))
            merge = [str(find_llvm_tool("llvm-profdata")), "merge", "-o", CLANG_PROFILE]
            build.run_step([*merge, *raw_profiles])
            builder.compile_modules(build, use)
    return build


def build_clang_without_icp(builder: Builder) -> Build:
    profile = build_clang(builder).directory / CLANG_PROFILE
    flags = [*CLANG_LTO, f"-fprofile-use={profile}", "-mllvm", "-disable-icp"]
    link_flags = [*CLANG_LINK, "-Wl,-mllvm,-disable-icp"]
    return build_untrained(builder, "clang-lto-noicp", get_clang(), flags, link_flags)


def build_bolt(builder: Builder, icp: bool) -> Build:
    if builder.program.group == "shared":
        raise SuiteError(f"the bolt variants need a single non-PIE module: {builder.program.name}")
    tool = find_llvm_tool("llvm-bolt").resolve()  # It finds its runtime from its real path.
    parent = build_gcc(builder, "bolt-input", [*GCC_LTO, *BOLT_INPUT], BOLT_LINK)
    profile = _train_bolt(builder, parent, tool)
    options = [f"--data={profile}", *BOLT_LAYOUT, *(BOLT_ICP if icp else [])]
    build = Build(builder.get_build_directory("bolt-icp" if icp else "bolt", options))
    with builder.open_build(build) as missing:
        if missing:
            seconds = build.run_step([tool, parent.binary, "-o", EXECUTABLE, *options])
            build.write_cpu_seconds(parent.read_cpu_seconds() + seconds)
    return build


def _train_bolt(builder: Builder, parent: Build, tool: Path) -> Path:
    """BOLT's own profile of `parent`, merged over the training processes."""
    key = (parent.directory.name, query_version((str(tool),)))
    build = Build(builder.get_build_directory("bolt-training", key))
    profile = build.directory / "train.fdata"
    with builder.open_build(build) as missing:
        if missing:
            output = f"--instrumentation-file={build.directory / 'process'}"
            options = ["--instrument", output, "--instrumentation-file-append-pid"]
            build.run_step([tool, parent.binary, "-o", EXECUTABLE, *options])
            builder.training_workload.run_processes([build.binary])
            parts = sorted(build.directory.glob("process*"))
            build.run_step([tool.with_name("merge-fdata"), "-o", profile, *parts])
    return profile
