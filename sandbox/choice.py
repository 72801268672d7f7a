"""Picks a back end."""

from collections.abc import Callable

from .interface import Sandbox, SandboxError
from .options import Options

KINDS = ("auto", "docker", "local")


def open_sandbox(
    kind: str, options: Options, progress: Callable[[str], None] = lambda line: None
) -> Sandbox:
    from .local import LocalSandbox

    if kind == "docker":
        raise SandboxError("The Docker back end is not available yet. Use the local one.")
    return LocalSandbox(options)


def needs_image(kind: str, options: Options) -> bool:
    return False
