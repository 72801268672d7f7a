"""Measures the time that the host kept from a program, in a way that the program cannot inflate.

A thread can queue behind its siblings only for as long as they run. So the time that one thread
was runnable, less the processor time of the whole run, was spent behind other programs.

A frozen sandbox queues for nothing. It shows as a long gap between the launcher's wakings, in
which the run used no processor time and the launcher did not queue either.
"""

import time

from .usage import Meter, own_queueing_seconds

# Longer than a program can hold the launcher up by spending the container's CPU quota.
_FROZEN_SECONDS = 0.25


class DelayMeter:
    def __init__(self, usage: Meter, cpus: float) -> None:
        self._usage = usage
        self._share = min(cpus, 1.0)
        self._woke = self._thawed = self._resumed = time.monotonic()
        self._last_gap = self._held_up = self._frozen = 0.0
        self._cpu_at_tick, self._queued_at_tick = self._cpu(), own_queueing_seconds()
        self._baseline: tuple[float, dict[str, float]] | None = (self._cpu_at_tick, {})

    def restart(self) -> None:
        # The baseline waits for the next tick, so that a quick decision costs nothing.
        self._baseline = None
        self._resumed = time.monotonic()
        self._frozen = 0.0
        # The order to resume may have waited out a gap, and behind other orders.
        self._held_up = self._last_gap if self._woke - self._thawed < _FROZEN_SECONDS else 0.0

    def wake(self, now: float) -> None:
        gap, self._woke = now - self._woke, now
        if gap > _FROZEN_SECONDS:
            self._thawed = now
            self._last_gap = max(0.0, gap - (self._cpu() - self._cpu_at_tick))
            queued = own_queueing_seconds() - self._queued_at_tick
            # Until the baseline is taken, the launcher's wait stands for the program's.
            self._frozen += max(0.0, self._last_gap - (queued if self._baseline else 0.0))

    def tick(self) -> None:
        self._cpu_at_tick, self._queued_at_tick = self._cpu(), own_queueing_seconds()
        if self._baseline is None:
            self._baseline = (self._cpu_at_tick, self._usage.runnable_seconds())

    def read(self) -> dict[str, object]:
        """The delay since the restart, and how long the launcher was held up just before it.

        The baseline stays put. The kernel books a wait only once it is over, so in each of many
        short spans some thread would seem to have waited for longer than its siblings ran.
        """
        threads = self._usage.runnable_seconds()
        cpu = self._cpu()
        cpu_before, before = self._baseline or (cpu, threads)
        longest = max((now - before.get(name, 0.0) for name, now in threads.items()), default=0.0)
        queued = longest - (cpu - cpu_before)
        return {
            "delay": max(self._frozen, queued),  # Under heavy load, both see the same delay.
            "awake": max(longest, cpu - cpu_before),
            "held_up": self._held_up,
            "since_resumed": time.monotonic() - self._resumed,
        }

    def _cpu(self) -> float:
        return self._usage.cpu_seconds() / self._share
