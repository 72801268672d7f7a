import sys

import click

from arena.text import printable

from ._api import Site
from ._login import is_exposed, login_file, remember, site_address


@click.command()
@click.argument("url")
@click.option("--token", help="[default: asked for without echo, or read from stdin]")
def login(url: str, token: str | None) -> None:
    """Remember a site and your API token, which you make on its account page.

    HEGEMON_URL and HEGEMON_TOKEN, if set, are used instead of the saved values.

    \b
    Example:
      hegemon login https://hegemon.example
    """
    address = site_address(url)
    if is_exposed(address):
        click.secho("Warning: over http, others on the network can read the token.", err=True)
    if token is None and sys.stdin.isatty():
        question = printable(f"Make a token at {address}/account/ and paste it here")
        token = click.prompt(question, hide_input=True, err=True)
    elif token is None:
        token = sys.stdin.buffer.readline(1000).decode("utf-8-sig", errors="replace")

    site = Site(address, token)
    name = site.account().username
    remember(site)
    click.echo(printable(f"Logged in to {address} as {name}. The token is in {login_file()}."))
