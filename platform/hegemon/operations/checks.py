"""Settings that can be read, and are still not what the operator meant.

`manage.py check` runs these, and so does every command that starts a part of the site.
"""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import psutil
from django.conf import settings
from django.core import checks

from arena.text import printable
from hegemon.lib import environment
from sandbox.interface import SandboxError
from sandbox.options import Options
from sandbox.runtimes import RUNTIMES

TAG = "hegemon"

_READ_BY_COMMANDS = ["WORKERS", "URL", "TOKEN", "GAME", "UCI_ENGINE", "GTP_ENGINE"]
_READ_BY_THE_SANDBOX = [
    *(f"APT_{runtime.upper()}" for runtime in RUNTIMES),
    "BOT_PACKAGES",
    "BUILD_MEMORY_MIB",
    "BUILD_SCRATCH_MIB",
    "BUILD_SECONDS",
    "DOCKER_BASE_IMAGE",
    "DOCKER_BUILD_NETWORK",
    "PIP_CERT",
    "PIP_PACKAGES",
    "SANDBOX_CACHE",
    "SANDBOX_POOL",
]
_MIN_SECRET_LENGTH = 32
_NETWORK_SHARES = {"afpfs", "afs", "cifs", "fuse.sshfs", "nfs", "nfs4", "smb3", "smbfs"}


def known_variables() -> set[str]:
    others = (*_READ_BY_COMMANDS, *_READ_BY_THE_SANDBOX)
    return environment.asked | {environment.PREFIX + name for name in others}


def check_settings(**_: object) -> list[checks.CheckMessage]:
    return [*_errors(), *_misspellings(), *_warnings()]


def _errors() -> Iterator[checks.Error]:
    try:
        Options.from_environment()
    except SandboxError as error:
        yield checks.Error(str(error), id="hegemon.E001")
    secrets = {"SECRET_KEY": settings.SECRET_KEY, "METRICS_TOKEN": settings.METRICS_TOKEN}
    for name, secret in secrets.items():
        if 0 < len(secret) < _MIN_SECRET_LENGTH:
            yield checks.Error(
                f"HEGEMON_{name} is short enough to be guessed.",
                "Use the output of `openssl rand -hex 32`.",
                id="hegemon.E002",
            )
    if settings.DEBUG and settings.PUBLIC_URL:
        yield checks.Error(
            "HEGEMON_DEBUG would show secrets to the visitors of HEGEMON_PUBLIC_URL.",
            "Unset one of them.",
            id="hegemon.E003",
        )
    if settings.HAS_MAIL and not settings.PUBLIC_URL:
        yield checks.Error(
            "The site does not know its own address, which the links in its mail need.",
            "Set HEGEMON_PUBLIC_URL to the address that visitors use.",
            id="hegemon.E004",
        )
    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3") and _is_on_a_share(Path(database["NAME"])):
        yield checks.Error(
            f"{database['NAME']} is on a network share, where SQLite can damage it.",
            "Move the data folder to a local disk and name it with --data, or use PostgreSQL.",
            id="hegemon.E005",
        )


def _is_on_a_share(path: Path) -> bool:
    kinds = {Path(disk.mountpoint): disk.fstype for disk in psutil.disk_partitions(all=True)}
    nearest = (kinds[folder] for folder in path.resolve().parents if folder in kinds)
    return next(nearest, "") in _NETWORK_SHARES


def _misspellings() -> Iterator[checks.Warning]:
    prefix = environment.PREFIX
    known = {name.removeprefix(prefix) for name in known_variables()}
    given = {name.removeprefix(prefix) for name in os.environ if name.startswith(prefix)}
    for name in sorted(given - known):
        alike = get_close_matches(name, known, n=1)
        yield checks.Warning(
            f"{prefix}{printable(name)} is not a setting, and does nothing.",
            f"Did you mean {prefix}{alike[0]}?" if alike else "docs/operators.md lists them all.",
            id="hegemon.W001",
        )


def _warnings() -> Iterator[checks.Warning]:
    if settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES:
        yield checks.Warning(
            "Behind the TLS proxy, all visitors seem to have one address and share its limits.",
            "Set HEGEMON_TRUSTED_PROXIES to the number of proxies, usually 1.",
            id="hegemon.W002",
        )
    if settings.ALLOW_UNCONFINED and settings.OPEN_SIGNUP:
        yield checks.Warning(
            "Where the sandbox fails, anyone who signs up can run code with the server's rights.",
            "Unset HEGEMON_ALLOW_UNCONFINED, or set HEGEMON_OPEN_SIGNUP=0.",
            id="hegemon.W003",
        )
    if settings.HAS_MAIL and settings.DEFAULT_FROM_EMAIL.endswith("@localhost"):
        yield checks.Warning(
            f"Most mail servers refuse mail from {settings.DEFAULT_FROM_EMAIL}.",
            "Set HEGEMON_EMAIL_FROM.",
            id="hegemon.W004",
        )
