"""Starts launchers in containers."""

import contextlib
import datetime
import socket
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import docker
from docker.types import LogConfig, Mount

from ..cell import PATIENCE_SECONDS, Cell, launcher_command
from ..interface import SandboxError
from ..launcher import tunnel
from ..options import Options
from ..pool import PROGRAM_FOLDER, SCRATCH_FOLDERS, CellCommand, PooledSandbox
from ..runtimes import Runtime
from . import connections, reaper
from .engine import ENGINE_ERRORS, connect, engine_faults, own_mounts, path_on_host, require_limits
from .images import LAUNCHER_PARENT, Image

_SOCKET = "/run/owner"
_SEARCH_PATH = "/usr/local/bin:/usr/bin:/bin"
_CPU_PERIOD_MICROSECONDS = 100_000
_LAUNCHER_THREADS = 2
_MAX_DISMISSED = 2
_PRINT_FILE = "import sys; print(open(sys.argv[1]).read())"


class ContainerCell(Cell):
    def __init__(
        self,
        connection: socket.socket,
        api: docker.APIClient,
        container: str,
        dismiss: Callable[[], None],
    ) -> None:
        super().__init__(connection)
        self.container = container
        self._api = api
        self._dismiss = dismiss

    def died_of_memory(self) -> bool:
        """The container has removed itself by now, but the engine remembers recent events."""
        with contextlib.suppress(*ENGINE_ERRORS):
            self._api.wait(self.container, timeout=5)
        with contextlib.suppress(*ENGINE_ERRORS):
            now = datetime.datetime.fromisoformat(self._api.info()["SystemTime"]).timestamp()
            wanted = {"container": self.container, "event": "oom"}
            return bool(list(self._api.events(since=1, until=int(now) + 1, filters=wanted)))
        return False

    def _destroy(self) -> None:
        self._dismiss()


class DockerSandbox(PooledSandbox):
    name = "docker"
    confined = True

    def __init__(
        self,
        options: Options,
        progress: Callable[[str], None] = lambda line: None,
        tunnelled: bool = sys.platform != "linux",
    ) -> None:
        """Pipes are passed straight into containers if a trial shows that to work."""
        super().__init__(options)
        self.tunnelled = tunnelled
        self._progress = progress
        self._images: dict[str, Image] = {}
        self._dismissed: list[str] = []
        self._api = connect()
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise
        route = ", over the engine's attach stream" if self.tunnelled else ""
        self.explanation = f"Bots run in Docker containers{route}."

    def _prepare(self) -> None:
        with engine_faults("describe itself"):
            self.info = self._api.info()
            reaper.reap(self._api)
        self._mounts = own_mounts(self._api)
        self._image("python")
        self._choose_route()
        require_limits(self.info, partial(self._run_python, "-c", _PRINT_FILE))

    def _choose_route(self) -> None:
        if not self.tunnelled:
            with contextlib.suppress(SandboxError):
                self.run_trial()
                return
        self.tunnelled = True
        self.run_trial()

    def close(self) -> None:
        super().close()
        while self._dismissed:
            reaper.remove(self._api, self._dismissed.pop(0))
        self._api.close()

    def _image(self, runtime: str) -> str:
        if runtime not in self._images:
            image = Image(runtime, self.options)
            image.ensure(self._api, self._progress)
            self._images[runtime] = image
        return self._images[runtime].name

    def _toolchain_identity(self, runtime: Runtime) -> str:
        return self._image(runtime.name)

    def _open_cell(self, job: CellCommand) -> Cell:
        with engine_faults("start a container"):
            cell = self._open_tunnelled(job) if self.tunnelled else self._open_direct(job)
        try:
            cell.listen()
        except BaseException:
            cell.close()
            raise
        return cell

    def _open_direct(self, job: CellCommand) -> Cell:
        with connections.listening_socket(self.options.cache) as (listener, path):
            mounts = [
                Mount(target, str(path_on_host(source, self._mounts)), "bind", read_only=True)
                for target, source in ((PROGRAM_FOLDER, job.folder), (_SOCKET, path))
            ]
            with self._new_container(job, _SOCKET, mounts) as container:
                self._api.start(container)
                connection = self._accept(listener, container)
        return ContainerCell(connection, self._api, container, lambda: self._dismiss(container))

    def _open_tunnelled(self, job: CellCommand) -> Cell:
        # A volume of its own: the engine cannot copy files to a read-only root.
        with self._new_container(job, "tunnel", [Mount(PROGRAM_FOLDER, None)]) as container:
            connections.copy_program(self._api, container, job.folder)
            stream = connections.AttachStream(self._api, container)
            try:
                self._api.start(container)
            except BaseException:
                stream.close()
                raise
        connection = tunnel.open_end(stream, inner=False)
        return ContainerCell(connection, self._api, container, lambda: self._dismiss(container))

    def _accept(self, listener: socket.socket, container: str) -> socket.socket:
        listener.settimeout(0.5)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(TimeoutError):
                return listener.accept()[0]
            if not self._api.inspect_container(container)["State"]["Running"]:
                break
        raise SandboxError("Docker started a container, but its launcher never called back.")

    @contextlib.contextmanager
    def _new_container(self, job: CellCommand, address: str, mounts: list[Mount]) -> Iterator[str]:
        """The container is removed again if the block fails."""
        python, scratch = "/usr/bin/python3", [*SCRATCH_FOLDERS, "/dev/mqueue"]
        plan = job.plan("docker", PROGRAM_FOLDER, scratch, _SEARCH_PATH, python)
        settings: dict[str, Any] = {
            "image": self._image(job.runtime),
            "entrypoint": launcher_command(python, LAUNCHER_PARENT, plan, address),
            "user": "65534:65534",
            "hostname": "sandbox",
            "network_disabled": True,  # even "none" takes a third of a start to set up
            "stdin_open": self.tunnelled,
            "labels": {reaper.OWNER_LABEL: reaper.owner()},
            "use_config_proxy": False,
            "host_config": self._host_config(job, mounts),
        }
        try:
            created = self._api.create_container(**settings)
        except docker.errors.ImageNotFound:  # Someone pruned it.
            self._images[job.runtime].ensure(self._api, self._progress)
            created = self._api.create_container(**settings)
        try:
            for warning in created.get("Warnings") or ():
                if "discard" in warning.lower():
                    raise SandboxError(f"Docker dropped a limit, so no bot was run: {warning}")
            yield created["Id"]
        except BaseException:
            reaper.remove(self._api, created["Id"])
            raise

    def _host_config(self, job: CellCommand, mounts: list[Mount]) -> Any:
        limits = job.limits
        return self._api.create_host_config(
            auto_remove=True,
            init=False,
            network_mode="none",
            ipc_mode="private",
            cgroupns="private" if self.info.get("CgroupVersion") == "2" else None,
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=limits.memory_mib << 20,
            memswap_limit=limits.memory_mib << 20,
            pids_limit=limits.processes + _LAUNCHER_THREADS + (job.vetted_folders is not None),
            cpu_period=_CPU_PERIOD_MICROSECONDS,
            cpu_quota=int(limits.cpus * _CPU_PERIOD_MICROSECONDS),
            tmpfs={"/tmp": f"rw,exec,nosuid,nodev,size={limits.scratch_mib}m,mode=1777"},
            shm_size=limits.scratch_mib << 20,
            mounts=mounts,
            log_config=LogConfig(type="none"),
        )

    def _dismiss(self, container: str) -> None:
        """It is removing itself. Making sure of that can wait, and by then costs nothing."""
        self._dismissed.append(container)
        if len(self._dismissed) > _MAX_DISMISSED:
            reaper.remove(self._api, self._dismissed.pop(0))
