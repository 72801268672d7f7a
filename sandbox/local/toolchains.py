"""Finds a runtime's tools on this host."""

import hashlib
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from pathlib import Path

from ..cache import exclusive
from ..interface import SandboxError
from ..options import Options
from ..runtimes import Runtime

PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
PYTHON_FOLDERS = (PYTHON, Path(sys.base_prefix).resolve(), Path(sys.base_exec_prefix).resolve())
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_ESBUILD = "esbuild@0.25.5"  # as in the Docker image


@dataclass(frozen=True)
class Toolchain:
    identity: str
    search_path: str
    readable: tuple[Path, ...]


def find(runtime: Runtime, options: Options) -> Toolchain:
    if runtime.name == "python":
        return _python(options)
    home = _ask_home(runtime)
    preferred = [str(home / "bin")] if home else []
    where = os.pathsep.join([*preferred, os.environ.get("PATH", os.defpath)])
    tools = []
    for name in runtime.tools:
        found = shutil.which(name, path=where)
        if not found and name == "esbuild" and (npm := shutil.which("npm", path=where)):
            found = _fetch_esbuild(npm, where, options)
        if not found:
            raise SandboxError(
                f"{runtime.title} needs `{name}`, which is not on this machine's PATH.",
                f"Install it (on Debian: apt install {' '.join(runtime.apt)}), "
                "or use the Docker sandbox.",
            )
        tools.append(Path(found).resolve())
    folders = [str(tool.parent) for tool in tools if str(tool.parent) not in _SYSTEM_PATH]
    return Toolchain(
        identity=" ".join(f"{tool}@{tool.stat().st_mtime_ns}" for tool in tools),
        search_path=os.pathsep.join(dict.fromkeys([*folders, *_SYSTEM_PATH])),
        readable=(*tools, *(tool.parent.parent for tool in tools if tool.parent.name == "bin")),
    )


def _fetch_esbuild(npm: str, search_path: str, options: Options) -> str:
    """Most people who write TypeScript have Node and npm, and no compiler outside their project."""
    folder = options.cache.resolve() / _ESBUILD.replace("@", "-")
    with exclusive(options.cache, folder.name):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=options.cache) as workshop:
                npm_install = subprocess.run(
                    [npm, "install", "--ignore-scripts", "--no-audit", "--prefix=.", _ESBUILD],
                    cwd=workshop,
                    env=os.environ | {"PATH": search_path},
                    umask=0o022,
                    capture_output=True,
                    errors="replace",
                    check=False,
                )
                package = next(Path(workshop).glob("node_modules/@esbuild/*"), None)
                if not package:
                    raise SandboxError(
                        "TypeScript needs `esbuild`, and npm could not fetch it.",
                        "Install it (on Debian: apt install esbuild), or use the Docker sandbox. "
                        f"npm said: {npm_install.stderr.strip()[:300]}",
                    )
                package.rename(folder)
    return str(folder / "bin/esbuild")


def _ask_home(runtime: Runtime) -> Path | None:
    if not runtime.locate:
        return None
    try:
        answer = subprocess.run(runtime.locate, capture_output=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    return Path(os.fsdecode(answer.stdout.strip()))


def _python(options: Options) -> Toolchain:
    """A virtual environment that holds links to the packages that the image has, and no others."""
    packages = _installed_files(["numpy", "msgspec", *options.pip_packages])
    identity = f"{PYTHON} {sys.version} {packages}"
    name = f"python-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]}"
    folder = options.cache.resolve() / name
    with exclusive(options.cache, name):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=options.cache) as workshop:
                draft = Path(workshop, name)
                venv.EnvBuilder(symlinks=True).create(draft)
                (draft / "bin/python3").unlink()
                (draft / "bin/python3").symlink_to(PYTHON)
                site_packages = next(draft.glob("lib/*/site-packages"))
                for package in packages:
                    (site_packages / package.name).symlink_to(package.resolve())
                for parent, _, _ in os.walk(draft):  # Programs may run as another user.
                    Path(parent).chmod(0o755)
                (draft / "pyvenv.cfg").chmod(0o644)
                draft.rename(folder)
    return Toolchain(
        identity=identity,
        search_path=os.pathsep.join([str(folder / "bin"), *_SYSTEM_PATH]),
        readable=(folder, *(package.resolve() for package in packages)),
    )


def _installed_files(requirements: list[str]) -> list[Path]:
    """The top-level files of those of the packages that are installed, with their dependencies."""
    found: dict[str, Path] = {}
    seen = set()
    while requirements:
        name = re.split(r"[^\w.-]", requirements.pop(), maxsplit=1)[0].lower()
        if name in seen:
            continue
        seen.add(name)
        try:
            package = importlib.metadata.distribution(name)
        except importlib.metadata.PackageNotFoundError:
            continue
        requirements += [needed for needed in package.requires or () if "extra" not in needed]
        record = (package.read_text("RECORD") or name).splitlines()
        for top in {re.split("[/,]", line)[0] for line in record} - {"", "..", "__pycache__"}:
            found[top] = Path(str(package.locate_file(top)))
    return sorted(path for path in found.values() if path.exists())
