"""The launcher's life: connect, obey orders, and leave nothing behind."""

import json
import os
import select
import signal
import socket
import sys

from . import kernel, orders, process_ids
from .run import Run
from .starting import RunStarter


def main() -> None:
    plan: orders.LaunchPlan = json.loads(sys.argv[1])
    # The kernel shields PID 1 from every signal for which it has no handler.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    kernel.become_guardian(plan)
    launcher = Launcher(plan, _connect(sys.argv[2]))
    try:
        launcher.serve()
    except ConnectionError:
        pass  # The owner is gone, which is how a launcher is dismissed.
    finally:
        launcher.clean_up()
    os._exit(0)


def _connect(address: str) -> socket.socket:
    if address == "stdin":
        return socket.socket(fileno=os.dup(0))
    if address == "tunnel":
        from . import tunnel

        return tunnel.open_end(tunnel.StandardStreams(), inner=True)
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    return connection


class Launcher:
    def __init__(self, plan: orders.LaunchPlan, owner: socket.socket) -> None:
        self._plan = plan
        self._owner = owner
        self._run: Run | None = None
        self._id_before_run = 0
        self._starter = RunStarter(plan)
        self._untouched_scratch = self._scratch_state()

    def serve(self) -> None:
        self._say({"ready": True})
        while True:
            run = self._run
            if run and run.report is None:
                ready, _, _ = select.select(
                    [self._owner.fileno(), *run.exit_signs], [], [], run.patience
                )
                run.watch(exiting=any(sign in ready for sign in run.exit_signs))
                if not ready:
                    run.stop_stragglers()
                if self._owner.fileno() not in ready:
                    continue
            order, descriptors, _, _ = socket.recv_fds(self._owner, 1, 4)
            if not order:
                return
            self._obey(order, descriptors)

    def clean_up(self) -> None:
        if self._run:
            self._run.finish()
        self._starter.stop_server()
        if self._plan["walls"] in ("landlock", "none"):
            from .scratch import remove_tree

            remove_tree(self._plan["scratch"][0])

    def _obey(self, order: bytes, descriptors: list[int]) -> None:
        if order == orders.START:
            self._id_before_run = process_ids.latest()
            self._run = Run(self._plan, self._starter, descriptors)
            return
        assert self._run
        if order == orders.PAUSE:
            self._run.pause()
        elif order == orders.RESUME:
            self._run.resume()
        elif order == orders.DELAY:
            self._say(self._run.host_delay())
        elif order == orders.FINISH:
            self._finish(self._run)

    def _finish(self, run: Run) -> None:
        report, self._run = run.finish(), None
        ids = process_ids.latest() - self._id_before_run  # below 0 if the counter wrapped round
        reusable = (
            # A changed scratch folder is thrown away, because cleaning it could miss something.
            self._scratch_state() == self._untouched_scratch
            and self._starter.is_unharmed()
            and 0 <= ids <= self._plan["id_step"]
            and report["ending"] != "out of memory"
        )
        self._say({**report, "reusable": reusable, "ids": ids})
        if reusable:
            process_ids.move_on(self._plan["id_step"] - ids)

    def _scratch_state(self) -> object:
        try:
            return [(os.stat(path).st_ctime_ns, os.listdir(path)) for path in self._plan["scratch"]]
        except OSError:
            return None

    def _say(self, message: dict[str, object]) -> None:
        self._owner.sendall(json.dumps(message).encode() + b"\n")
