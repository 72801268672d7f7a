"""Starts launchers as subprocesses."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import launcher
from ..cell import Cell, launcher_command
from ..interface import SandboxError
from ..launcher.scratch import remove_tree
from ..options import Options
from ..pool import PROGRAM_FOLDER, SCRATCH_FOLDERS, CellCommand, PooledSandbox
from ..runtimes import RUNTIMES, Runtime
from . import confinement, toolchains

WALLS = ("bubblewrap", "landlock", "none")
_TITLES = {"bubblewrap": "bubblewrap", "landlock": "Landlock"}
_LAUNCHER = Path(launcher.__file__).resolve().parent


class LocalCell(Cell):
    def __init__(self, command: list[str], scratch: str | None) -> None:
        self._scratch = scratch
        ours, theirs = socket.socketpair()
        super().__init__(ours)
        with theirs, tempfile.TemporaryFile() as complaints:
            # In a session of its own, so that Ctrl-C reaches the owner alone.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=complaints,
                env={},
                cwd="/",
                start_new_session=True,
            )
            theirs.close()
            try:
                self.listen()
            except SandboxError as error:
                self.close()
                complaints.seek(0)
                cause = complaints.read(2000).decode(errors="replace").strip() or error
                raise SandboxError(f"The local sandbox did not start: {cause}") from error

    def _destroy(self) -> None:
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._scratch:
            remove_tree(self._scratch)


class LocalSandbox(PooledSandbox):
    name = "local"

    def __init__(self, options: Options, allowed_walls: Sequence[str] = WALLS) -> None:
        """Takes the first of the allowed walls behind which a trial program really runs."""
        super().__init__(options)
        self._toolchains: dict[str, toolchains.Toolchain] = {}
        self.obstacles: dict[str, str] = {}
        for self.walls in allowed_walls:
            try:
                confinement.require(self.walls)
                self.run_trial()
                break
            except SandboxError as error:
                self.obstacles[self.walls] = str(error).rstrip(".")
        else:
            raise SandboxError(f"Programs cannot be run here: {self.obstacles[self.walls]}.")
        self.confined = self.walls != "none"
        if self.confined:
            self.explanation = f"Bots run as local processes, confined by {_TITLES[self.walls]}."
        else:
            reasons = "; ".join(self.obstacles.values()) or "none was asked for"
            self.explanation = f"Bots run as local processes with no confinement ({reasons})."

    def _toolchain(self, runtime: Runtime) -> toolchains.Toolchain:
        if runtime.name not in self._toolchains:
            self._toolchains[runtime.name] = toolchains.find(runtime, self.options)
        return self._toolchains[runtime.name]

    def _toolchain_identity(self, runtime: Runtime) -> str:
        return self._toolchain(runtime).identity

    def _open_cell(self, job: CellCommand) -> Cell:
        toolchain = self._toolchain(RUNTIMES[job.runtime])
        readable = [*toolchain.readable, *toolchains.PYTHON_FOLDERS, _LAUNCHER]
        private = (*self.options.hidden, self.options.cache, *confinement.NOT_SOFTWARE)
        hidden = [path.resolve() for path in private if path.is_dir()]
        scratch, prefix = None, []
        if self.walls == "bubblewrap":
            prefix = confinement.bubblewrap_command(job.folder, readable, hidden, job.limits)
            folder, scratch_folders = PROGRAM_FOLDER, SCRATCH_FOLDERS
        else:
            scratch = os.path.realpath(tempfile.mkdtemp(prefix="hegemon-scratch-"))
            folder, scratch_folders = str(job.folder), [scratch]
        python = str(toolchains.PYTHON)
        plan = job.plan(self.walls, folder, scratch_folders, toolchain.search_path, python)
        if self.walls == "landlock":
            plan["readable"] = confinement.landlock_paths(job.folder, readable, hidden)
        command = launcher_command(python, str(_LAUNCHER.parent), plan, "stdin")
        return LocalCell([*prefix, *command], scratch)
