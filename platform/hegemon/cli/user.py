from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import _site

if TYPE_CHECKING:
    from hegemon.accounts.models import User


@click.group()
def user() -> None:
    """Manage accounts.

    \b
    Example:
      hegemon user add teacher --staff
    """


@user.command()
@click.argument("name")
@click.option("--staff", is_flag=True, help="Let the account run the site.")
@_site.data_option
def add(name: str, staff: bool, data: Path | None) -> None:
    """Make an account. The last line printed is its API token.

    \b
    Example:
      hegemon user add student1
    """
    _site.load_django(data, default_game=False)

    from allauth.account.adapter import get_adapter
    from django.core.exceptions import ValidationError

    from hegemon.accounts.models import ApiToken, User

    try:
        name = get_adapter().clean_username(User._meta.get_field("username").clean(name, None))
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from None
    account = User.objects.create_user(name, is_staff=staff, is_superuser=staff)
    _print_reset_link(account)
    click.echo("Its API token:")
    click.echo(ApiToken.issue(account, "first token"))


@user.command()
@click.argument("name")
@_site.data_option
def reset(name: str, data: Path | None) -> None:
    """Print a link that sets an account's password.

    \b
    Example:
      hegemon user reset student1
    """
    _site.load_django(data, default_game=False)

    from hegemon.accounts.models import User

    account = User.objects.filter(username__iexact=name).first()
    if account is None:
        raise click.ClickException(f"there is no account {name!r}. Check the name and --data.")
    _print_reset_link(account)


def _print_reset_link(account: "User") -> None:
    from django.conf import settings

    from hegemon.accounts.secret_links import password_reset_path

    site = _site.known_address()
    if site is None:
        site = "http://127.0.0.1:8000"
        click.echo(
            f"No site has been served from {settings.DATA} yet. If yours keeps its data "
            "elsewhere, run this again with --data.",
            err=True,
        )
    click.echo(f"{account} can set a password, within three days, at:")
    click.echo(site + password_reset_path(account))
