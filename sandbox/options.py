"""What the operator can set."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from .interface import Limits, SandboxError
from .runtimes import RUNTIMES

BASE_IMAGE = "debian:trixie-slim"
BUILD_LIMITS = Limits(memory_mib=2048, processes=256, cpus=2.0, scratch_mib=1024)
BUILD_SECONDS = 180
POOL_SIZE = 8
BOT_PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "onnxruntime",
    "numba",
    "networkx",
    "open_spiel",
    "chess",
)

_PACKAGE = re.compile(r"[A-Za-z0-9][\w.+:~=<>!\[\]-]*", re.ASCII)
_OFFER = re.compile(
    r"-?[a-z0-9]+([-_.][a-z0-9]+)*(([<>]=?|[=!]=)\d+(\.\d+)*|==\d+(\.\d+)*(\.\*|\+[a-z0-9]+))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Options:
    cache: Path
    """Where builds are kept. Several processes may share it."""
    hidden: tuple[Path, ...] = ()
    """Folders that a local program must not read, even if they lie in a system folder."""
    build_network: str | None = None
    """The network for building images. None takes the engine's bridge, or else the host's."""
    base_image: str = BASE_IMAGE
    apt_packages: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """Extra Debian packages, by runtime."""
    pip_packages: tuple[str, ...] = ()
    pip_certificates: Path | None = None
    """A CA bundle for pip to trust while an image is built."""
    pool_size: int = POOL_SIZE
    """How many idle sandboxes stay warm."""
    build_limits: Limits = BUILD_LIMITS
    build_seconds: float = BUILD_SECONDS
    bot_packages: tuple[str, ...] = BOT_PACKAGES
    """What a Python bot may name. Each may limit its versions, as in torch<3."""

    @property
    def offered_packages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_name, (*self.bot_packages, *self.pip_packages))))

    @classmethod
    def from_environment(cls, cache: Path | None = None, hidden: Iterable[Path] = ()) -> Self:
        """Read the HEGEMON_* variables. Raises SandboxError if one of them makes no sense."""
        return cls(
            cache=(_path("HEGEMON_SANDBOX_CACHE") or cache or _user_cache()).absolute(),
            hidden=tuple(hidden),
            build_network=os.environ.get("HEGEMON_DOCKER_BUILD_NETWORK") or None,
            base_image=os.environ.get("HEGEMON_DOCKER_BASE_IMAGE") or BASE_IMAGE,
            apt_packages={name: _packages(f"HEGEMON_APT_{name.upper()}") for name in RUNTIMES},
            pip_packages=_packages("HEGEMON_PIP_PACKAGES"),
            pip_certificates=_path("HEGEMON_PIP_CERT"),
            pool_size=pool_size(),
            build_limits=Limits(
                memory_mib=_number("HEGEMON_BUILD_MEMORY_MIB", BUILD_LIMITS.memory_mib, least=64),
                processes=BUILD_LIMITS.processes,
                cpus=BUILD_LIMITS.cpus,
                scratch_mib=_number("HEGEMON_BUILD_SCRATCH_MIB", BUILD_LIMITS.scratch_mib, least=1),
            ),
            build_seconds=_number("HEGEMON_BUILD_SECONDS", BUILD_SECONDS, least=1),
            bot_packages=bot_packages(),
        )


def bot_packages() -> tuple[str, ...]:
    """The usual ones, with those that the operator adds and without those marked by a minus."""
    offered = {_name(name): name for name in BOT_PACKAGES}
    for word in os.environ.get("HEGEMON_BOT_PACKAGES", "").replace(",", " ").split():
        if not _OFFER.fullmatch(word):
            raise SandboxError(
                "HEGEMON_BOT_PACKAGES must list packages, such as pandas or torch==2.9.1, "
                f"separated by spaces, but {word!r} is not one."
            )
        offered[_name(word.removeprefix("-"))] = word
    return tuple(word for word in offered.values() if not word.startswith("-"))


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def pool_size() -> int:
    return _number("HEGEMON_SANDBOX_POOL", POOL_SIZE, least=0)


def _user_cache() -> Path:
    usual = "Library/Caches" if sys.platform == "darwin" else ".cache"
    return (_path("XDG_CACHE_HOME") or Path.home() / usual) / "hegemon"


def _path(variable: str) -> Path | None:
    text = os.environ.get(variable)
    return Path(text).expanduser() if text else None


def _number(variable: str, default: int, least: int) -> int:
    text = os.environ.get(variable, "").strip()
    if not text:
        return default
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < least:
        raise SandboxError(f"{variable} must be a whole number, at least {least}, not {text!r}.")
    return int(text)


def _packages(variable: str) -> tuple[str, ...]:
    names = os.environ.get(variable, "").replace(",", " ").split()
    for name in names:
        if not _PACKAGE.fullmatch(name):
            raise SandboxError(
                f"{variable} must list packages, separated by spaces, but {name!r} is not one."
            )
    return tuple(names)
