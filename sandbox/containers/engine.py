"""Finds the Docker engine, and learns what it can do."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import docker
import urllib3

from ..interface import SandboxError

# The errors of `requests` are OSErrors. Those of urllib3 escape it when a reply is streamed.
ENGINE_ERRORS = (docker.errors.DockerException, OSError, urllib3.exceptions.HTTPError)
# By the engine's name for each: ours, and the files that show it in cgroup v2 and v1.
_LIMITS = {
    "MemoryLimit": ("memory", "memory.max", "memory/memory.limit_in_bytes"),
    "PidsLimit": ("processes", "pids.max", "pids/pids.max"),
    "CpuCfsQuota": ("CPU time", "cpu.max", "cpu/cpu.cfs_quota_us"),
}
_NO_LIMIT_FROM = 2**60


def connect() -> docker.APIClient:
    try:
        api = docker.from_env(timeout=10).api
    except (*ENGINE_ERRORS, ValueError) as error:
        if "Permission denied" in str(error):
            raise SandboxError(
                "Docker cannot be used, because this user may not open its socket.",
                "Add the user to the docker group and log in again, or use the local sandbox.",
            ) from error
        raise SandboxError(
            "Docker cannot be used, because no engine answers.",
            "Install and start Docker, or point DOCKER_HOST at an engine, or use the local "
            f"sandbox. The cause: {error}",
        ) from error
    api.timeout = 60
    return api


@contextlib.contextmanager
def engine_faults(action: str) -> Iterator[None]:
    try:
        yield
    except ENGINE_ERRORS as error:
        cause = getattr(error, "explanation", None) or error
        raise SandboxError(f"Docker could not {action}: {cause}") from error


def require_limits(info: dict[str, Any], read_inside: Callable[[str], str]) -> None:
    """Podman on cgroup v2 denies limits that it has, so a container's own files decide then."""

    def is_set(name: str) -> bool:
        value = re.match(r"\d+", read_inside(f"/sys/fs/cgroup/{name}"))
        return value is not None and int(value[0]) < _NO_LIMIT_FROM

    lacking = [
        title
        for key, (title, *files) in _LIMITS.items()
        if not (info.get(key) or any(map(is_set, files)))
    ]
    if lacking:
        raise SandboxError(
            f"Docker cannot be used, because this engine cannot limit {' or '.join(lacking)}.",
            "A rootless engine needs cgroup v2 with the cpu, memory and pids controllers "
            "delegated to its user. Otherwise enable them in the kernel, or use the local sandbox.",
        )


def own_mounts(api: docker.APIClient) -> dict[Path, Path]:
    """If this process is in one of the engine's containers: where its folders are on the host."""
    with contextlib.suppress(*ENGINE_ERRORS):
        table = Path("/proc/self/mountinfo").read_text(errors="replace")
        if match := re.search(r"/([0-9a-f]{64})/hostname /etc/hostname ", table):
            mounts = api.inspect_container(match[1])["Mounts"]
            return {Path(m["Destination"]): Path(m["Source"]) for m in mounts if m["Source"]}
    return {}


def path_on_host(path: Path, mounts: dict[Path, Path]) -> Path:
    path = path.resolve()
    for folder in (path, *path.parents):
        if folder in mounts:
            return mounts[folder] / path.relative_to(folder)
    return path
