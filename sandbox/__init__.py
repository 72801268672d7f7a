"""Runs an untrusted program under limits. Knows nothing of games."""

from .choice import KINDS, open_sandbox
from .interface import (
    BuildFailed,
    Ending,
    ExitReport,
    Limits,
    Process,
    Program,
    Sandbox,
    SandboxError,
    Source,
)
from .options import Options
from .runtimes import RUNTIMES, Runtime

__all__ = [
    "KINDS",
    "RUNTIMES",
    "BuildFailed",
    "Ending",
    "ExitReport",
    "Limits",
    "Options",
    "Process",
    "Program",
    "Runtime",
    "Sandbox",
    "SandboxError",
    "Source",
    "open_sandbox",
]
