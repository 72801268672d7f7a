import textwrap
from itertools import groupby
from operator import attrgetter

import click

from arena.text import printable
from sandbox.doctor import Health, HealthFinding, examine
from sandbox.interface import SandboxError
from sandbox.options import Options
from sandbox.runtimes import RUNTIMES

from . import _games

_COLORS = {Health.GOOD: "green", Health.LIMITED: "yellow", Health.MISSING: "red"}
_INDENT = " " * 24


@click.command()
@click.option(
    "--build-images", is_flag=True, help="Also build and try the Docker images not yet built."
)
def doctor(build_images: bool) -> None:
    """Show what this machine can enforce and run, and how to fix the rest.

    Exit 1 means that no sandbox could run a Python bot.

    \b
    Example:
      hegemon doctor
    """
    can_play = False
    try:
        findings = examine(Options.from_environment(), build_images, _games.note)
        for back_end, section in groupby(findings, attrgetter("back_end")):
            click.secho(f"The {back_end} sandbox", bold=True)
            for finding in section:
                _print(finding)
                is_python = finding.subject == RUNTIMES["python"].title
                can_play |= is_python and finding.health is Health.GOOD
    except SandboxError as error:
        raise click.ClickException(printable(str(error))) from None
    if not can_play:
        raise SystemExit(1)


def _print(finding: HealthFinding) -> None:
    click.secho(f"  {finding.health.value:<9}", fg=_COLORS.get(finding.health), nl=False)
    lines = textwrap.wrap(printable(finding.detail), 76, break_on_hyphens=False)
    if finding.cure:
        lines.append(printable(finding.cure))  # on one line, as it may be a command to copy
    click.echo(f"{finding.subject:<13}" + f"\n{_INDENT}".join(lines))
