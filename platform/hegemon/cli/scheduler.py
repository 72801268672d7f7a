from pathlib import Path

import click

from . import _site


@click.command()
@_site.data_option
def scheduler(data: Path | None) -> None:
    """Run the scheduler separately from `hegemon serve`. A second one waits on standby.

    \b
    Example:
      hegemon serve --no-scheduler &
      hegemon scheduler
    """
    _site.load_django(data)

    from hegemon.workers.loop import run_until_stopped
    from hegemon.workers.scheduler import TICK_SECONDS, Scheduler

    run_until_stopped(Scheduler(), TICK_SECONDS)
