"""What both back ends share: builds, and a bounded pool of warm cells."""

import contextlib
import threading
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from . import builds
from .cache import mark_used
from .cell import PATIENCE_SECONDS, Cell, CellProcess
from .interface import Limits, Process, Program, Sandbox, SandboxError, Source, run_to_end
from .launcher.orders import LaunchPlan
from .options import Options
from .runtimes import RUNTIMES, Runtime

PROGRAM_FOLDER = "/bot"
SCRATCH_FOLDERS = ["/tmp", "/dev/shm"]
_HEAP_SHARE = 0.7  # The rest is for the virtual machine itself.
_MAX_ID_STEP = 4096  # Beyond it, a new sandbox is cheaper than using up the ids.


@dataclass(frozen=True)
class CellCommand:
    """A command to run in a folder. Only equal jobs ever share a cell."""

    runtime: str
    folder: Path
    entry: str
    command: tuple[str, ...]
    limits: Limits
    working_folder: str = ""
    """Relative to `folder`."""
    vetted_folders: tuple[str, ...] | None = None
    """Where a Python's fork server may find packages. None if each run is a new program."""
    supervisor: str = ""
    inode: int = 0
    """Of `folder`. A cell keeps the folder that it got, even if another takes its name."""
    id_step: int = field(default=2, compare=False)
    """The process ids that a run may use and leave its cell fit for another. A fork takes two."""
    environment: tuple[tuple[str, str], ...] = ()

    def plan(
        self, walls: str, folder: str, scratch: list[str], search_path: str, python: str
    ) -> LaunchPlan:
        """The job as it looks from inside a sandbox."""
        own = RUNTIMES[self.runtime].environment
        around = [python, "-I", "-S", "-c", self.supervisor] if self.supervisor else []
        return LaunchPlan(
            command=[*around, *self.command],
            environment={
                **dict(self.environment),
                "PATH": search_path,
                "HOME": scratch[0],
                "TMPDIR": scratch[0],
                "LANG": "C.UTF-8",
                "ENTRY": self.entry,
                **{name: value.format(heap=_heap_mib(self.limits)) for name, value in own.items()},
            },
            folder=folder,
            working_folder=self.working_folder,
            scratch=scratch,
            walls=walls,
            readable=[],
            vetted_folders=None if self.vetted_folders is None else list(self.vetted_folders),
            memory_mib=self.limits.memory_mib,
            processes=self.limits.processes,
            id_step=self.id_step,
            cpus=self.limits.cpus,
            scratch_mib=self.limits.scratch_mib,
        )


class PooledSandbox(Sandbox):
    def __init__(self, options: Options) -> None:
        self.options = options
        self.offered_packages = options.offered_packages
        self._idle: list[tuple[CellCommand, Cell]] = []  # least recently used first
        self._running: dict[CellProcess, CellCommand] = {}
        self._id_steps: dict[Path, int] = {}
        self._pool_lock = threading.Lock()  # runs may be finished from several threads

    @abstractmethod
    def _toolchain_identity(self, runtime: Runtime) -> str:
        """Make the runtime ready. Builds are reused only while the answer stays the same."""

    @abstractmethod
    def _open_cell(self, job: CellCommand) -> Cell:
        """A new cell whose launcher is ready."""

    def build(self, source: Source) -> Program:
        runtime = RUNTIMES[source.runtime]

        def start_in(entry: str, folder: Path, command: tuple[str, ...]) -> Process:
            job = CellCommand(runtime.name, folder, entry, command, self.options.build_limits)
            return self._start(job, keep_warm=False)

        start_compiler = partial(start_in, source.entry)
        with _host_faults("build the program"):
            identity = self._toolchain_identity(runtime)
            if not source.packages:
                return builds.find_or_build(source, identity, self.options, start_compiler)

            from .packages import PackageStore  # Most commands never need it.

            compile_in = partial(
                builds.compile_with, partial(start_in, runtime.entry), self.options
            )
            store = PackageStore(self.options, identity, compile_in)
            pins = store.choose(source.packages, source.preferred_versions)
            source = replace(source, packages=pins)
            return builds.find_or_build(source, identity, self.options, start_compiler, store.link)

    def start(self, program: Program, limits: Limits) -> Process:
        home, _, name = program.entry.rpartition("/")
        command = (
            tuple(
                word.format(entry=name, heap=_heap_mib(limits))
                for word in RUNTIMES[program.runtime].run
            )
            + program.arguments
        )
        with _host_faults("start the program"):
            mark_used(program.folder)
            job = CellCommand(program.runtime, program.folder, program.entry, command, limits, home)
            id_step = self._id_steps.get(program.folder, job.id_step)
            job = replace(job, inode=program.folder.stat().st_ino, id_step=id_step)
            job = replace(job, environment=program.environment)
            if program.supervisor:
                job = replace(job, supervisor=program.supervisor)
            elif program.runtime == "python":
                # Without packages, a folder of that name could only be the author's.
                job = replace(
                    job, vetted_folders=(builds.PACKAGES_FOLDER,) if program.packages else ()
                )
            return self._start(job)

    def forget_removed(self) -> None:
        with self._pool_lock:
            for idle in [idle for idle in self._idle if not idle[0].folder.exists()]:
                self._idle.remove(idle)
                idle[1].close()

    def run_trial(self) -> None:
        """Raises SandboxError unless a program really runs here, and can read its own files."""
        if (said := self._run_python("trial.py")) != "ok":
            raise SandboxError(f"A trial program failed: {said[-300:]}.")

    def _run_python(self, *arguments: str) -> str:
        """What it printed, or else how it ended."""
        output = bytearray()
        with _host_faults("run a trial program"):
            self._toolchain_identity(RUNTIMES["python"])
            folder = builds.trial_folder(self.options.cache)
            command = ("python3", "-S", *arguments)
            process = self._start(
                CellCommand("python", folder, "trial.py", command, Limits()), False
            )
            report = run_to_end(process, PATIENCE_SECONDS, output.extend, output.extend)
        return output.decode(errors="replace").strip() or report.ending.value

    def close(self) -> None:
        for process in list(self._running):
            with contextlib.suppress(SandboxError):
                process.finish()
        self._shrink_pool(0)

    def _start(self, job: CellCommand, keep_warm: bool = True) -> Process:
        def release(process: CellProcess, reusable: bool) -> None:
            del self._running[process]
            if keep_warm and process.ids_used > job.id_step:
                self._id_steps[job.folder] = min(1 << process.ids_used.bit_length(), _MAX_ID_STEP)
            if reusable and keep_warm:
                self._idle.append((job, process.cell))
                self._shrink_pool(self.options.pool_size)
            else:
                process.cell.close()

        while True:
            warm = self._take_idle(job)
            cell = warm or self._open_cell(job)
            try:
                process = CellProcess(cell, release, RUNTIMES[job.runtime].aborts_on_full_heap)
            except BaseException as error:
                cell.close()
                if not (warm and isinstance(error, SandboxError)):
                    raise
            else:
                self._running[process] = job
                return process

    def _take_idle(self, job: CellCommand) -> Cell | None:
        with self._pool_lock:
            for index in reversed(range(len(self._idle))):
                if self._idle[index][0] == job:
                    return self._idle.pop(index)[1]
        return None

    def _shrink_pool(self, size: int) -> None:
        with self._pool_lock:
            while len(self._idle) > size:
                self._idle.pop(0)[1].close()


def _heap_mib(limits: Limits) -> int:
    return int(limits.memory_mib * _HEAP_SHARE)


@contextlib.contextmanager
def _host_faults(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SandboxError(f"The sandbox could not {action}: {error}.") from error
