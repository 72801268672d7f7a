"""Runs a person's own command as it is, with their rights, their packages and their GPU."""

import contextlib
import os
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from .interface import Ending, ExitReport, Limits, Process, Program, Sandbox, SandboxError, Source


@dataclass
class OwnCommand(Sandbox):
    """Whatever it is asked to start, it starts this command. It sets no limits."""

    command: str
    folder: Path
    name, confined, explanation = "none", False, "The bot runs with no sandbox."

    def build(self, source: Source) -> Program:
        raise SandboxError("A command of your own needs no build.")

    def start(self, program: Program, limits: Limits) -> Process:
        return _OwnProcess(self.command, self.folder)

    def close(self) -> None:
        """Each run is ended by whoever started it."""


class _OwnProcess(Process):
    def __init__(self, command: str, folder: Path) -> None:
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            ["sh", "-c", command],
            cwd=folder,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        self.ended, writer = os.pipe()
        self._files = process.stdin, process.stdout, process.stderr, os.fdopen(self.ended)
        self.stdin, self.stdout, self.stderr, _ = (file.fileno() for file in self._files)
        for file in self._files:
            os.set_blocking(file.fileno(), False)
        threading.Thread(target=self._await_exit, args=[writer], daemon=True).start()
        self._report: ExitReport | None = None

    def pause(self) -> None:
        """It may think on, as its machine is its own."""

    def resume(self) -> None:
        pass

    def close_stdin(self) -> None:
        self._files[0].close()

    def finish(self) -> ExitReport:
        if self._report is None:
            code = self._process.returncode
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            for file in self._files:
                file.close()
            ending = (
                Ending.STOPPED if code is None else Ending.EXITED if code >= 0 else Ending.SIGNALLED
            )
            self._report = ExitReport(ending, abs(code or 0))
        return self._report

    def _await_exit(self, writer: int) -> None:
        self._process.wait()
        os.close(writer)
