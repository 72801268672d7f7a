from pathlib import Path

import click

from . import _site


@click.command()
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    envvar="HEGEMON_WORKERS",
    help="Games that compute at a time. [default: one for each core]",
)
@_site.data_option
def worker(jobs: int | None, data: Path | None) -> None:
    """Run a Celery worker. On SIGTERM it finishes its matches and stops.

    \b
    Example:
      export HEGEMON_REDIS_URL=redis://localhost:6379/0
      hegemon worker --jobs 4
    """
    _site.load_django(data)

    from django.db import connections

    from arena.cores import available_cores
    from hegemon.celery import app

    connections.close_all()
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={jobs or available_cores()}", *quiet])
