"""What the tool's tests share. The tool under test is $CALLHEAT, else the one in build/."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_NAMED_TOOL = os.environ.get("CALLHEAT") or str(ROOT / "build/bin/callheat")
CALLHEAT = Path(shutil.which(_NAMED_TOOL) or _NAMED_TOOL).absolute()

# Settings of the surrounding build, which must not reach the tests' own builds.
_HIDDEN = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS",
           "CALLHEAT_CACHE", "CALLHEAT_PROFILE", "DEB_BUILD_OPTIONS")


def require_programs(*programs: str):
    """Skip a test unless all of the programs are installed."""
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


class ToolTest(unittest.TestCase):
    """A test whose commands run in the empty `self.directory`, with `self.env`."""
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory(prefix="callheat-test-")
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name).resolve()
        self.env = {name: value for name, value in os.environ.items() if name not in _HIDDEN}
        self.env["LC_ALL"] = "C"
        self.env["XDG_CACHE_HOME"] = str(self.directory / ".cache")

    def write_file(self, name: str | Path, text: str, executable: bool = False) -> Path:
        """Write a file, without the text's common indentation and leading blank lines."""
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        if executable:
            path.chmod(0o755)
        return path

    def run_command(self, *command: str | Path, status: int | None = 0, cwd: str | Path = ".",
                    env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        """Run a command and check its exit status, unless that is None. `env` adds variables."""
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.directory / cwd, env={
            **self.env,
            **(env or {})
        }, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=300)
        if status is not None:
            self.assertEqual(done.returncode, status,
                             f"{shlex.join(words)}\n{done.stdout}{done.stderr}")
        return done

    def run_tool(self, *arguments: str | Path, **options) -> subprocess.CompletedProcess[str]:
        """Run callheat, with the options of `run_command`."""
        return self.run_command(CALLHEAT, *arguments, **options)
