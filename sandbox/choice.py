"""Picks a back end. Each is imported only when it is wanted: the Docker SDK is slow to load."""

import os
from collections.abc import Callable
from contextlib import suppress

from .interface import Sandbox, SandboxError
from .options import Options

KINDS = ("auto", "docker", "local")
_DOCKER_SOCKET = "/var/run/docker.sock"
_DOCKER_HAS_WORKED = "docker-has-worked"


def open_sandbox(
    kind: str, options: Options, progress: Callable[[str], None] = lambda line: None
) -> Sandbox:
    """`auto` is Docker if a trial program runs in it, else local. Raises SandboxError."""
    if kind not in KINDS:
        raise SandboxError(f"The sandbox must be auto, docker or local, not {kind!r}.")
    obstacle = None
    if kind != "local":
        from .containers.backend import DockerSandbox

        try:
            in_docker = DockerSandbox(options, progress)
        except SandboxError as error:
            if kind == "docker":
                raise
            obstacle = error
        else:
            with suppress(OSError):
                (options.cache / _DOCKER_HAS_WORKED).touch()
            return in_docker

    from .local.backend import LocalSandbox

    sandbox = LocalSandbox(options)
    if obstacle:
        sandbox.explanation += f" {obstacle.cause}"
    return sandbox


def expects_docker(options: Options) -> bool:
    """Whether this machine is set up for Docker, so that being without it is an outage."""
    is_offered = bool(os.environ.get("DOCKER_HOST")) or os.access(_DOCKER_SOCKET, os.W_OK)
    return is_offered or (options.cache / _DOCKER_HAS_WORKED).exists()


def needs_image(options: Options, runtime: str = "python") -> bool:
    """Whether an image must be built first, which takes a minute or so. Opening needs Python's."""
    from .containers.images import lacks_image

    return lacks_image(runtime, options)
