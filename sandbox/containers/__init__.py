"""The Docker back end: one warm container for each program and concurrent run."""

from .backend import DockerSandbox
from .images import lacks_image

__all__ = ["DockerSandbox", "lacks_image"]
