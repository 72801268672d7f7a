"""The Python packages that programs ask for. Each version is kept once, and programs link to it."""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import packaging
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from . import wheels
from .builds import Compile
from .cache import exclusive, forget_unused, mark_used
from .interface import BuildFailed, SandboxError
from .options import Options
from .wheels import Interpreter, NoWheels, name_of

_DESCRIBE = """\
python3 -s -B - > "$OUT/python.json" <<'PYTHON'
import importlib.metadata, json, platform
from packaging import markers, tags, utils

installed = importlib.metadata.distributions()
print(json.dumps({
    "version": platform.python_version(),
    "platforms": list(tags.platform_tags()),
    "markers": markers.default_environment(),
    "installed": {utils.canonicalize_name(one.name): one.version for one in installed},
}))
PYTHON
"""
# The disk is read-only in a game, so without this each game would compile what it imports.
_BYTE_COMPILE = """\
python3 -I -B -W ignore - <<'PYTHON'
import contextlib, os, py_compile
from importlib.util import cache_from_source
from pathlib import Path

mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
sources = [path for path in Path().rglob("*.py") if "tests" not in path.parts]
helper = os.fork()  # A build has two cores.
for source in sources[bool(helper) :: 2]:
    target = os.path.join(os.environ["OUT"], cache_from_source(source))
    with contextlib.suppress(py_compile.PyCompileError):
        py_compile.compile(str(source), target, doraise=True, invalidation_mode=mode)
if helper:
    os.wait()
PYTHON
"""


class PackageStore:
    def __init__(self, options: Options, toolchain: str, compile_in: Compile) -> None:
        self._cache = options.cache.absolute()
        self._folder = self._cache / "packages"
        self._toolchain = toolchain
        self._limits = [offer for offer in options.bot_packages if Requirement(offer).specifier]
        self._compile_in = compile_in

    def choose(self, requirements: Sequence[str], preferred: Sequence[str]) -> tuple[str, ...]:
        """NAME==VERSION for each package to install. The same question keeps its answer.

        A version that has no wheel gives way to one that has. A package with none is left out.
        """
        needed = filter(self._python.needs, map(Requirement, requirements))
        wanted = sorted({f"{canonicalize_name(one.name)}{one.specifier}" for one in needed})
        installed = self._python.installed
        built_in = {
            f"{name}=={installed[name]}" for name in map(name_of, wanted) if name in installed
        }
        if all(map(self._is_built_in, wanted)) and (not preferred or built_in <= set(preferred)):
            return tuple(sorted(built_in))
        pins = self._remembered((wanted, preferred), lambda: self._resolve(wanted, preferred))
        for again in ((pins, ()), (wanted, pins)):  # Later games then need no index.
            self._remembered(again, lambda: pins)
        return tuple(pins)

    def link(self, pins: Sequence[str], folder: Path) -> None:
        """Hard links take no room, and keep a program whole when the store forgets a package."""
        shutil.rmtree(folder, ignore_errors=True)  # Nothing of an author's may pass for a package.
        folder.unlink(missing_ok=True)
        for pin in pins:
            if not self._is_built_in(pin):
                package = self._installed(pin)
                for parent, _, names in os.walk(package):
                    target = folder / Path(parent).relative_to(package)
                    target.mkdir(exist_ok=True)
                    target.chmod(0o755)
                    for name in names:
                        with contextlib.suppress(FileExistsError):
                            os.link(Path(parent, name), target / name)

    def _resolve(self, wanted: list[str], preferred: Sequence[str]) -> list[str]:
        for versions in dict.fromkeys([tuple(preferred), ()]):
            with contextlib.suppress(NoWheels):
                return wheels.resolve(self._python, wanted, [*self._limits, *versions])
        pins: list[str] = []
        kept: list[str] = []
        # Names come first, so that no old version keeps another package out.
        for requirement in dict.fromkeys([*map(name_of, wanted), *wanted]):
            with contextlib.suppress(NoWheels):
                pins = wheels.resolve(self._python, [*kept, requirement], self._limits)
                kept.append(requirement)
        return pins

    def _is_built_in(self, requirement: str) -> bool:
        version = self._python.installed.get(name_of(requirement))
        return version is not None and version in Requirement(requirement).specifier

    @cached_property
    def _python(self) -> Interpreter:
        def describe() -> Any:
            with self._workshop() as folder:
                shutil.copytree(packaging.__path__[0], folder / "packaging")
                self._run(_DESCRIBE, folder)
                return json.loads((folder / "python.json").read_bytes())

        return Interpreter(**self._remembered(_DESCRIBE, describe))

    def _installed(self, pin: str) -> Path:
        python = self._python
        kind = (python.version.rpartition(".")[0], python.platforms)
        package = self._folder / f"{pin.replace('==', '-')}-{_hash(kind)}"
        with exclusive(self._cache, package.name):
            if not package.is_dir():
                forget_unused(self._folder)
                with self._workshop() as folder:
                    wheels.unpack(python, pin, folder)
                    self._run(_BYTE_COMPILE, folder)
                    folder.rename(package)
            mark_used(package)
        return package

    def _run(self, script: str, folder: Path) -> None:
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)  # whatever the umask: a container has its own user
        try:
            self._compile_in(folder, script)
        except BuildFailed as error:
            cause = error.output.strip()[-300:] or error.summary
            raise SandboxError(f"Python packages could not be prepared: {cause}") from error

    def _remembered(self, question: object, find_answer: Callable[[], Any]) -> Any:
        name = _hash((self._toolchain, self._limits, question))
        path = self._cache / "package-choices" / f"{name}.json"
        with exclusive(self._cache, path.name):
            with contextlib.suppress(FileNotFoundError, ValueError):
                return json.loads(path.read_bytes())
            answer = find_answer()
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps(answer))
            return answer

    @contextlib.contextmanager
    def _workshop(self) -> Iterator[Path]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder, prefix="unfinished-") as workshop:
            yield Path(workshop, "package")


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
