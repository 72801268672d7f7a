"""Removes containers that failed to remove themselves.

A launcher exits when its owner's connection closes, and the engine then removes the container.
That leaves those whose owner died before starting them, and those that were frozen.
"""

import contextlib
import os
import socket
import time
from pathlib import Path

import docker

from .engine import ENGINE_ERRORS

OWNER_LABEL = "org.hegemon.owner"
_LONGEST_START_SECONDS = 600


def owner() -> str:
    return f"{_process_space()}/{os.getpid()}"


def reap(api: docker.APIClient) -> None:
    for container in api.containers(all=True, filters={"label": OWNER_LABEL}):
        space, _, pid = container["Labels"][OWNER_LABEL].rpartition("/")
        if space == _process_space() and pid.isdigit():
            abandoned = not _is_alive(int(pid))
        else:
            idle = container["State"] in ("created", "exited", "dead")
            abandoned = idle and time.time() - container["Created"] > _LONGEST_START_SECONDS
        if abandoned:
            remove(api, container["Id"])


def remove(api: docker.APIClient, container: str) -> None:
    """Returns when it is gone, or when the engine has failed."""
    with contextlib.suppress(*ENGINE_ERRORS):
        try:
            api.remove_container(container, force=True, v=True)
        except docker.errors.APIError as error:
            if error.status_code == 409:  # It is removing itself.
                api.wait(container, timeout=10, condition="removed")


def _process_space() -> str:
    """Equal for two processes only if a process id means the same to both."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return socket.gethostname()


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
