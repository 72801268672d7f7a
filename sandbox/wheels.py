"""Has pip choose and unpack wheels for the sandbox's Python, which may not be the host's.

pip runs on the host, with the host's own settings for the index. No code of a package runs here.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from .interface import SandboxError

_PATIENCE_SECONDS = 1800
_NO_SOLUTION = re.compile(r"No matching distribution|ResolutionImpossible|resolution-too-deep")
# pip goes on without an index that fails. Of several indexes, each may lack a name: 403 or 404.
_INDEX_FAILED = re.compile(r"Could not fetch URL \S+ (?!40[34] )")
_UNFIT_FILES = re.compile(r"none of the wheel's tags|a different Python|No sources permitted")
# No option keeps pip from judging a marker such as `python_version < "3.12"` by its own Python.
_PIP = """\
import json, runpy, sys
from pip._vendor.packaging.markers import Marker

markers, evaluate = json.loads(sys.argv.pop(1)), Marker.evaluate
Marker.evaluate = lambda self, environment=None, *rest, **named: evaluate(
    self, markers | dict(environment or {}), *rest, **named
)
runpy.run_module("pip", run_name="__main__", alter_sys=True)
"""


class NoWheels(Exception):
    """The index answered, and it has no wheels that meet the requirements."""


@dataclass(frozen=True)
class Interpreter:
    """A sandbox's Python, as it describes itself."""

    version: str
    platforms: list[str]
    """The wheels' platform tags that it runs, best first."""
    markers: dict[str, str]
    installed: dict[str, str]
    """The versions of the packages that every bot has."""

    def needs(self, requirement: Requirement) -> bool:
        return not requirement.marker or requirement.marker.evaluate({**self.markers, "extra": ""})


def name_of(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


def resolve(python: Interpreter, wanted: Sequence[str], limits: Sequence[str]) -> list[str]:
    """NAME==VERSION for these and for all that they need. `limits` adds no package."""
    with tempfile.NamedTemporaryFile("w") as constraints:
        print(*limits, sep="\n", file=constraints, flush=True)
        flags = ["--dry-run", "--ignore-installed", "--report=-", "-c", constraints.name]
        report = json.loads(_pip_install(python, *flags, *wanted))
    chosen = [item["metadata"] for item in report["install"]]
    return sorted(f"{canonicalize_name(one['name'])}=={Version(one['version'])}" for one in chosen)


def unpack(python: Interpreter, pin: str, folder: Path) -> None:
    try:
        _pip_install(python, "--no-deps", "--no-compile", f"--target={folder}", pin)
    except NoWheels as error:
        raise SandboxError(f"The package index no longer has {pin}.") from error


def _pip_install(python: Interpreter, *arguments: str) -> str:
    with tempfile.NamedTemporaryFile("r", encoding="utf-8", errors="replace") as log:
        command = [sys.executable, "-P", "-c", _PIP, json.dumps(python.markers)]
        command += ["install", "--quiet", f"--log={log.name}"]
        command += ["--no-input", "--no-user", "--disable-pip-version-check", "--timeout=20"]
        command += ["--retries=2", "--only-binary=:all:", f"--python-version={python.version}"]
        command += [f"--platform={platform}" for platform in python.platforms]
        try:
            pip = subprocess.run(
                [*command, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise SandboxError("pip took too long to fetch a bot's Python packages.") from None
        if pip.returncode == 0:
            return pip.stdout
        details = log.read()
    is_unknown = "(from versions: none)" in pip.stderr and not _UNFIT_FILES.search(details)
    if _NO_SOLUTION.search(pip.stderr) and not (is_unknown or _INDEX_FAILED.search(details)):
        raise NoWheels(pip.stderr)
    fetches = re.findall(r"Could not fetch URL .*", details)
    cause = (fetches or pip.stderr.strip().splitlines() or ["nothing"])[-1][:400]
    raise SandboxError(
        "A bot's Python packages could not be fetched, which is not the bot's fault.",
        f"Check their names, and that this machine reaches its package index. pip said: {cause}",
    )
