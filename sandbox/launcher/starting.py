"""The two ways to start a run: a new program, or a fork of a Python that is already loaded."""

import contextlib
import json
import os
import resource
import signal
import socket
from typing import NoReturn

from . import kernel, orders
from .orders import MIB, LaunchPlan

_SECONDS_TO_LOAD = 12  # The owner waits for longer.
_SECONDS_TO_ANSWER = 1


class RunStarter:
    def __init__(self, plan: LaunchPlan) -> None:
        self._plan = plan
        self._shared = kernel.Restrictions(plan)
        self._own = kernel.RunRestrictions(plan["walls"])
        self._server: socket.socket | None = None
        self.server_pid = 0
        # Without the filter, a run could leave its group, and only that tells it from the server.
        if plan["vetted_folders"] is not None and self._own.keeps_group_together:
            self._start_server()

    def start(self, streams: list[int]) -> tuple[int, str]:
        """Returns the process id, and why the program could not be started, if so."""
        if self._server and (pid := self._ask_for_fork(self._server, streams)):
            for descriptor in streams:
                os.close(descriptor)
            return pid, ""
        self.stop_server()
        return self._spawn(streams, self._plan["environment"], is_server=False)

    def is_unharmed(self) -> bool:
        """Whether the last run left the server, if there is one, neither stopped nor killed."""
        return not self._server or _answers(self._server, _SECONDS_TO_ANSWER)

    def stop_server(self) -> None:
        if self._server:
            self._server.close()
            # Once it is reaped, its id may be another process's.
            with contextlib.suppress(ChildProcessError):
                if not os.waitpid(self.server_pid, os.WNOHANG)[0]:
                    os.kill(self.server_pid, signal.SIGKILL)
                    os.waitpid(self.server_pid, 0)
        self._server, self.server_pid = None, 0

    def _start_server(self) -> None:
        self._server, theirs = socket.socketpair()
        unread, output = os.pipe()  # Python then sets its streams up as it would for a run's pipes.
        os.close(unread)
        own = {
            "PYTHONPATH": os.path.dirname(__file__),
            orders.PLAN_VARIABLE: json.dumps(self._plan),
        }
        streams = [theirs.detach(), output, os.dup(output)]
        self.server_pid, _ = self._spawn(streams, self._plan["environment"] | own, is_server=True)
        if not _answers(self._server, _SECONDS_TO_LOAD):
            self.stop_server()

    def _ask_for_fork(self, server: socket.socket, streams: list[int]) -> int:
        reply, reply_writer = os.pipe()
        with contextlib.suppress(OSError):
            socket.send_fds(server, [orders.START], [*streams, reply_writer])
        os.close(reply_writer)
        pid = os.read(reply, 20)
        os.close(reply)
        return int(pid or 0)

    def _spawn(
        self, streams: list[int], environment: dict[str, str], is_server: bool
    ) -> tuple[int, str]:
        command = self._plan["command"]
        faults, fault_writer = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                _prepare(self._plan, streams)
                self._shared.apply()
                if is_server:
                    kernel.start_own_group()
                else:
                    self._own.apply()
                _execute(command, environment)
            except BaseException as error:
                os.write(fault_writer, f"{command[0]}: {error}".encode(errors="replace"))
            finally:
                os._exit(127)
        for descriptor in (*streams, fault_writer):
            os.close(descriptor)
        fault = os.read(faults, 1000)  # A successful exec closes the pipe.
        os.close(faults)
        return pid, fault.decode(errors="replace")


def _answers(server: socket.socket, seconds: float) -> bool:
    server.settimeout(seconds)
    with contextlib.suppress(OSError):
        server.sendall(orders.FINISH)
        return server.recv(1) == orders.FINISH
    return False


def _prepare(plan: LaunchPlan, streams: list[int]) -> None:
    for target, descriptor in enumerate(streams):
        os.dup2(descriptor, target)
    os.chdir(os.path.join(plan["folder"], plan["working_folder"]))
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        # Under the usual 1,024: descriptors in flight count against all of a user's processes.
        (resource.RLIMIT_NOFILE, 512),
        (resource.RLIMIT_FSIZE, plan["scratch_mib"] * MIB),
    ):
        with contextlib.suppress(ValueError):  # The hard limit is lower already.
            resource.setrlimit(kind, (most, most))
    # Deep recursion fits, and endless recursion is a crash before it is a lack of memory.
    stack = min(max(plan["memory_mib"] // 2, 32), 256) * MIB
    hard_limit = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if hard_limit != resource.RLIM_INFINITY:
        stack = min(stack, hard_limit)
    with contextlib.suppress(ValueError):  # macOS may refuse any change.
        resource.setrlimit(resource.RLIMIT_STACK, (stack, hard_limit))


def _execute(command: list[str], environment: dict[str, str]) -> NoReturn:
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        if not (command[0].startswith("./") and os.path.exists(command[0])):
            raise
        os.write(2, f"The built program cannot be run: {error.strerror}\n".encode())
        os._exit(126)  # Its author's fault, unlike a missing interpreter.
