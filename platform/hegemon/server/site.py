import socket
from collections.abc import Callable
from functools import partial

from hegemon.workers.loop import Service, run_until_stopped
from hegemon.workers.scheduler import TICK_SECONDS, Scheduler
from hegemon.workers.worker import POLL_SECONDS, Worker
from hegemon.wsgi import application

from .supervisor import supervise
from .web import serve_web


def run_site(listener: socket.socket, *, web_processes: int, workers: int, scheduler: bool) -> None:
    def run(service: Callable[[], Service], idle_seconds: float) -> None:
        listener.close()  # or one that is slow to stop would keep the port from the next start
        run_until_stopped(service(), idle_seconds)

    children: dict[str, Callable[[], None]] = {
        f"web server {number}": partial(serve_web, listener, application)
        for number in range(1, web_processes + 1)
    }
    if scheduler:
        children["scheduler"] = partial(run, Scheduler, TICK_SECONDS)
    for number in range(1, workers + 1):
        children[f"worker {number}"] = partial(run, Worker, POLL_SECONDS)
    supervise(children)
