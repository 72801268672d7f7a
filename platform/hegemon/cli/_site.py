"""What the commands that need the database share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

_ADDRESS_FILE = "address"

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder. [default: $HEGEMON_DATA, or ./hegemon-data]",
)


def load_django(data: Path | None, *, install: bool = True, default_game: bool = True) -> None:
    """Start Django and, unless told not to, bring the database up to date."""
    if data is not None:
        os.environ["HEGEMON_DATA"] = str(data)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")
    # Cores are for bots. A fit is quick on one, and a pool of threads does not survive a fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import django

    with errors():
        django.setup()
        _check_settings()
        if install:
            from hegemon.operations import installation

            installation.install(default_game=default_game)


def remember_address(address: str) -> None:
    """For the links that other commands print."""
    from django.conf import settings

    with errors():
        (settings.DATA / _ADDRESS_FILE).write_text(address, encoding="utf-8")


def known_address() -> str | None:
    from django.conf import settings

    served = settings.DATA / _ADDRESS_FILE
    return settings.PUBLIC_URL or (served.read_text(encoding="utf-8") if served.exists() else None)


@contextmanager
def errors() -> Iterator[None]:
    """Errors that an operator can fix are shown in one line, not as a traceback."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    try:
        yield
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    except DatabaseError as error:
        raise click.ClickException(
            f"the database cannot be used: {str(error).strip()}\n"
            "Start or fix it, or correct --data or HEGEMON_DATABASE_URL."
        ) from None
    except OSError as error:
        raise click.ClickException(
            f"{error}\nCheck the free space, the folder's owner, and HEGEMON_S3_* if set."
        ) from None


def _check_settings() -> None:
    from hegemon.operations.checks import check_settings

    for finding in check_settings():
        text = f"{finding.msg} {finding.hint or ''}".strip()
        if finding.is_serious():
            raise click.ClickException(text)
        click.echo(f"Warning: {text}", err=True)
