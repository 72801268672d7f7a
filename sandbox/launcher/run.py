"""One run of the untrusted program, with all of its descendants."""

import contextlib
import os
import signal
import time

from . import kernel, usage
from .delay import DelayMeter
from .orders import MIB, LaunchPlan
from .starting import RunStarter

_TICK_SECONDS = 0.02
_STOPPING_SECONDS = 0.002
_PAUSED_SECONDS = 0.2  # Hundreds may be paused at once. A longer sleep would look like a freeze.


class Run:
    def __init__(self, plan: LaunchPlan, starter: RunStarter, pipes: list[int]) -> None:
        self.report: dict[str, object] | None = None
        self._plan = plan
        self._paused = False
        self._stopping = False
        self._ran_since_tick = True
        self._last_tick = time.monotonic()
        for descriptor in pipes:
            os.set_inheritable(descriptor, False)
        *streams, self._ended = pipes
        self._pid, self._fault = starter.start(streams)
        # For kill and waitpid: all else in our own PID namespace, or else the program's group.
        self._everyone = -1 if os.getpid() == 1 and not starter.server_pid else -self._pid
        self._usage = usage.meter_for(plan["walls"], self._pid)
        self._usage.ignore(starter.server_pid)
        self._delay = DelayMeter(self._usage, plan["cpus"])
        self.exit_signs = kernel.exit_signs(self._pid)

    @property
    def patience(self) -> float:
        """How long the launcher may sleep."""
        if self._stopping:
            return _STOPPING_SECONDS
        return _TICK_SECONDS if self._ran_since_tick else _PAUSED_SECONDS

    def pause(self) -> None:
        self._paused = self._stopping = True
        self._signal(signal.SIGSTOP)

    def stop_stragglers(self) -> None:
        """A process stops only once the thread that the kernel chose has taken the signal.

        That thread may be waiting in vfork, while the others compute or start children.
        """
        if self._stopping and not self.report:
            stragglers = self._usage.unstopped_threads()
            for thread in stragglers:
                kernel.stop_thread(*thread)
            self._stopping = bool(stragglers)

    def resume(self) -> None:
        self._delay.restart()
        if self._paused:
            self._paused = self._stopping = False
            self._ran_since_tick = True
            self._signal(signal.SIGCONT)

    def host_delay(self) -> dict[str, object]:
        return {} if self.report else self._delay.read()

    def watch(self, exiting: bool) -> None:
        """Called at every waking. Does real work only once a tick."""
        now = time.monotonic()
        self._delay.wake(now)
        due = now - self._last_tick >= _TICK_SECONDS
        if due or exiting:
            self._reap()
        if due and not self.report:
            if self._ran_since_tick:
                self._enforce_limits()
            if not self._paused:
                self._delay.tick()
                self._wake_oversleepers()
            self._ran_since_tick = not self._paused
            self._last_tick = now

    def finish(self) -> dict[str, object]:
        if not self.report:
            self._reap()
        return self.report or self._end("stopped")

    def _wake_oversleepers(self) -> None:
        """If a whole pause falls within a fork, Linux hands the child the stop but not its end."""
        if self._usage.has_stopped_process():
            self._signal(signal.SIGCONT)

    def _enforce_limits(self) -> None:
        plan = self._plan
        if self._usage.out_of_memory(plan["memory_mib"] * MIB):
            self._end("out of memory")
        elif self._usage.too_many_tasks(plan["processes"]):
            detail = f"it started more than {plan['processes']} processes and threads"
            self._end("signalled", signal.SIGKILL, detail)
        elif plan["walls"] in ("landlock", "none") and self._scratch_is_overfull():
            detail = f"it wrote more than {plan['scratch_mib']} MiB of scratch files"
            self._end("signalled", signal.SIGKILL, detail)

    def _scratch_is_overfull(self) -> bool:
        from .scratch import exceeds

        try:
            return exceeds(self._plan["scratch"][0], self._plan["scratch_mib"] * MIB)
        except OSError:
            return True  # A folder that cannot be measured could hide anything.

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            for _ in range(self._plan["processes"]):
                pid, status = os.waitpid(-1, os.WNOHANG)
                if pid == self._pid:
                    code = os.waitstatus_to_exitcode(status)
                    self._end("exited" if code >= 0 else "signalled", abs(code))
                if pid in (0, self._pid):
                    return

    def _end(self, ending: str, code: int = 0, detail: str = "") -> dict[str, object]:
        self._signal(signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(self._everyone, 0)
        if self._usage.killed_for_memory():
            ending, code = "out of memory", 0
        self.report = {"ending": ending, "code": code, "detail": detail, "fault": self._fault}
        for descriptor in (self._ended, *self.exit_signs):
            os.close(descriptor)
        return self.report

    def _signal(self, number: int) -> None:
        if self.report:
            return
        # macOS answers PermissionError for a group of zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(self._everyone, number)
