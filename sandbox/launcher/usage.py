"""Measures what a run uses, by the best means that the sandbox has."""

import contextlib
import os
import resource
import sys
import time

_PAGE = resource.getpagesize()
_LOOKS_TO_BE_SURE = 3
_CLOCK_TICKS = os.sysconf("SC_CLK_TCK")


def meter_for(walls: str, leader: int) -> "Meter":
    if walls == "docker":
        return CgroupMeter(leader)
    return ProcMeter(leader) if sys.platform == "linux" else Meter(leader)


class Meter:
    """Asks `ps`, which every Unix has. It knows only of memory."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._last_look = time.monotonic()
        self._strangers: set[str] = set()

    def ignore(self, pid: int) -> None:
        self._strangers.add(str(pid))

    def out_of_memory(self, limit: int) -> bool:
        if time.monotonic() - self._last_look < 0.25:
            return False
        self._last_look = time.monotonic()
        with os.popen("/bin/ps -A -o pgid= -o rss=") as listing:
            rows = [line.split() for line in listing]
        return sum(int(kib) for group, kib in rows if int(group) == self._leader) * 1024 > limit

    def killed_for_memory(self) -> bool:
        return False

    def too_many_tasks(self, limit: int) -> bool:
        return False

    def cpu_seconds(self) -> float:
        """Grows by the processor time of every process and thread of the run, living or dead."""
        return 0.0

    def runnable_seconds(self) -> dict[str, float]:
        """For each thread, how long it has been on a processor or in the queue for one."""
        return {}

    def unstopped_threads(self) -> list[tuple[int, int]]:
        """The process and thread ids of those that run, or could be woken to."""
        return []

    def has_stopped_process(self) -> bool:
        return False


class ProcMeter(Meter):
    """Reads Linux's /proc."""

    def out_of_memory(self, limit: int) -> bool:
        # Shares shift while they are being added up, if a process starts or ends meanwhile.
        return all(self._seems_over(limit) for _ in range(_LOOKS_TO_BE_SURE))

    def _seems_over(self, limit: int) -> bool:
        # Resident sizes are cheap but count shared pages many times, so they only raise suspicion.
        threads = [self._living_thread(pid) for pid in self._processes()]
        return sum(map(_resident, threads)) > limit and sum(map(_own_memory, threads)) > limit

    def too_many_tasks(self, limit: int) -> bool:
        return sum(int(fields[17]) for fields in self._processes().values()) > limit

    def cpu_seconds(self) -> float:
        reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = reaped.ru_utime + reaped.ru_stime
        for pid, fields in self._processes().items():
            seconds += (int(fields[13]) + int(fields[14])) / _CLOCK_TICKS  # its dead children
            with contextlib.suppress(OSError):
                seconds += time.clock_gettime(~int(pid) << 3 | 2)  # as clock_getcpuclockid has it
        return seconds

    def runnable_seconds(self) -> dict[str, float]:
        return {
            thread: sum(_numbers(f"{thread}/schedstat", 2)) / 1e9
            for pid in self._processes()
            for thread in _threads(pid)
        }

    def unstopped_threads(self) -> list[tuple[int, int]]:
        return [
            (int(pid), int(os.path.basename(thread)))
            for pid in self._processes()
            for thread in _threads(pid)
            if _read(f"{thread}/stat").rpartition(")")[2][1:2] in ("R", "S")
        ]

    def has_stopped_process(self) -> bool:
        return any(fields[0] == "T" for fields in self._processes().values())

    def _living_thread(self, pid: str) -> str:
        """A process whose first thread has ended shows its memory only through the others."""
        return (_threads(pid) or [f"/proc/{pid}"])[-1]

    def _processes(self) -> dict[str, list[str]]:
        """The fields of /proc/PID/stat that follow the name, for each process of the run."""
        everyone = {name for name in os.listdir("/proc") if name.isdigit()}
        self._strangers &= everyone
        found = {}
        for pid in everyone - self._strangers:
            fields = _read(f"/proc/{pid}/stat").rpartition(")")[2].split()
            if not fields:
                continue
            if int(fields[2]) == self._leader or (os.getpid() == 1 and pid != "1"):
                found[pid] = fields
            else:
                self._strangers.add(pid)
        return found


class CgroupMeter(ProcMeter):
    """In a container the kernel enforces the limits, and its counters miss nothing."""

    def out_of_memory(self, limit: int) -> bool:
        return self.killed_for_memory()

    def killed_for_memory(self) -> bool:
        events = _read("/sys/fs/cgroup/memory.events")
        return _entry(events or _read("/sys/fs/cgroup/memory/memory.oom_control"), "oom_kill") > 0

    def too_many_tasks(self, limit: int) -> bool:
        return False

    def cpu_seconds(self) -> float:
        return (
            _entry(_read("/sys/fs/cgroup/cpu.stat"), "usage_usec") / 1e6
            or _numbers("/sys/fs/cgroup/cpuacct/cpuacct.usage", 1)[0] / 1e9
            or super().cpu_seconds()
        )


def own_queueing_seconds() -> float:
    """How long the launcher itself has waited for a processor."""
    return _numbers("/proc/self/schedstat", 2)[1] / 1e9


def _resident(path: str) -> int:
    return _numbers(f"{path}/statm", 2)[1] * _PAGE


def _own_memory(path: str) -> int:
    shares = _read(f"{path}/smaps_rollup")
    if "Pss_Anon:" not in shares:
        return _resident(path)  # read again, because it may just have ended
    return (_entry(shares, "Pss_Anon:") + _entry(shares, "Pss_Shmem:")) * 1024


def _threads(pid: str) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _entry(text: str, key: str) -> int:
    words = text.split()
    return int(words[words.index(key) + 1]) if key in words else 0


def _numbers(path: str, count: int) -> list[int]:
    return [int(word) for word in _read(path).split()[:count]] or [0] * count


def _read(path: str) -> str:
    """Empty if the file is not there: a process can end at any moment."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096).decode("latin-1")
    except OSError:
        return ""
