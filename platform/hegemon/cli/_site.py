"""What the commands that need the database share."""

import os
from pathlib import Path

import click

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder. [default: $HEGEMON_DATA, or ./hegemon-data]",
)


def load_django(data: Path | None, *, install: bool = True) -> None:
    """Start Django and, unless told not to, bring the database up to date."""
    if data is not None:
        os.environ["HEGEMON_DATA"] = str(data)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")
    # Cores are for bots. A fit is quick on one, and a pool of threads does not survive a fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError

    try:
        django.setup()
        _check_settings()
        if install:
            from hegemon import installation

            installation.install()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    except OperationalError as error:
        raise click.ClickException(
            f"the database cannot be used: {str(error).strip()}\n"
            "Start it, or correct HEGEMON_DATABASE_URL."
        ) from None


def _check_settings() -> None:
    from hegemon.operations.checks import check_settings

    for finding in check_settings():
        text = f"{finding.msg} {finding.hint or ''}".strip()
        if finding.is_serious():
            raise click.ClickException(text)
        click.echo(f"Warning: {text}", err=True)
