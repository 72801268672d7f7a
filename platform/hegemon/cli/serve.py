import errno
import os
import socket
import time
from pathlib import Path

import click
from click.core import ParameterSource

from . import _site

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SECONDS_TO_WAIT_FOR_PORT = 2


@click.command()
@click.option("--demo", is_flag=True, help="Let the house bots play before anyone uploads.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Use 0.0.0.0 to let other machines connect.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@_site.data_option
@click.option(
    "--workers",
    type=click.IntRange(min=0),
    envvar="HEGEMON_WORKERS",
    help="Games that compute at a time. [default: one for each core, or none if Celery plays them]",
)
@click.option(
    "--scheduler/--no-scheduler", default=True, help="Leave it out if `hegemon scheduler` runs."
)
def serve(
    demo: bool, host: str, port: int, data: Path | None, workers: int | None, scheduler: bool
) -> None:
    """Run the whole site and its workers, until Ctrl-C.

    With HEGEMON_REDIS_URL set, games are left to `hegemon worker`, unless you give --workers.

    \b
    Example:
      hegemon serve --demo
    """
    listener = _listen(host, port)
    if demo:
        os.environ["HEGEMON_DEMO"] = "1"
    if host not in _LOOPBACK and not os.environ.get("HEGEMON_PUBLIC_URL"):
        os.environ.setdefault("HEGEMON_ALLOWED_HOSTS", "*")  # its name on the network is unknown
    _site.load_django(data)

    from django.conf import settings

    from arena.cores import available_cores
    from hegemon.accounts.secret_links import new_setup_path
    from hegemon.server.site import run_site

    address = settings.PUBLIC_URL or _address(host, listener.getsockname()[1])
    _site.remember_address(address)
    click.echo(f"Hegemon is at {address}/ and keeps its data in {settings.DATA}")
    if path := new_setup_path():
        click.echo(f"Make the staff account with this one-time link: {address}{path}")
    source = click.get_current_context().get_parameter_source("workers")
    # HEGEMON_WORKERS is shared with `hegemon worker`, so only the flag puts bots on this host.
    if settings.REDIS_URL and source != ParameterSource.COMMANDLINE:
        workers = 0
        click.echo("Games are left to Celery: start `hegemon worker` with the same settings.")
    elif workers is None:
        workers = available_cores()
    click.echo("Ctrl-C stops it.")
    web_processes = min(max(available_cores(), 2), 4)
    run_site(listener, web_processes=web_processes, workers=workers, scheduler=scheduler)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_PORT
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            # The processes of a site that was just killed may still be stopping.
            if error.errno == errno.EADDRINUSE and time.monotonic() < deadline:
                time.sleep(0.05)
                continue
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise click.ClickException(
                f"cannot listen on {host} port {port}: {cause}. Choose another with --port or "
                '--host (with make: make run ARGS="--port 8001").'
            ) from None


def _address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
