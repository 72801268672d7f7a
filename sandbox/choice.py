"""Picks a back end. Each is imported only when it is wanted: the Docker SDK is slow to load."""

from collections.abc import Callable

from .interface import Sandbox, SandboxError
from .options import Options

KINDS = ("auto", "docker", "local")


def open_sandbox(
    kind: str, options: Options, progress: Callable[[str], None] = lambda line: None
) -> Sandbox:
    """`auto` is Docker if a trial program runs in it, else local. Raises SandboxError."""
    if kind not in KINDS:
        raise SandboxError(f"The sandbox must be auto, docker or local, not {kind!r}.")
    obstacle = None
    if kind != "local":
        from .containers import DockerSandbox

        try:
            return DockerSandbox(options, progress)
        except SandboxError as error:
            if kind == "docker":
                raise
            obstacle = error

    from .local import LocalSandbox

    sandbox = LocalSandbox(options)
    if obstacle:
        sandbox.explanation += f" {str(obstacle).splitlines()[0]}"
    return sandbox


def needs_image(kind: str, options: Options, runtime: str = "python") -> bool:
    """Whether an image must be built first, which takes a minute or so. Opening needs Python's."""
    if kind == "local":
        return False
    from .containers import lacks_image

    return lacks_image(runtime, options)
