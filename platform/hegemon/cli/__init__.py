"""The `hegemon` command. Each subcommand is a module here, loaded only when it is run."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path

import click

INTERRUPTED = 130
_NOT_ON_WINDOWS = ("fcntl", "pwd", "resource", "termios")

# The summaries stand here so that `hegemon --help` need not import the commands.
SECTIONS = {
    "Write a bot": {
        "new": "Write a starter bot, in one of eight languages.",
        "play": "Play games between bots on this machine.",
        "check": "Run the upload check on a bot.",
        "compare": "Test whether a new bot is better than an old one.",
        "tune": "Find better values for a bot's parameters.",
        "doctor": "Show what this machine can enforce and run.",
    },
    "Study games": {
        "view": "Watch a replay in a browser.",
        "show": "Print a game as text.",
        "review": "Find the moves that cost most, or a bot's costly habits.",
        "rerun": "Send a bot the messages of a recorded game again.",
        "verify": "Check replays, or a tournament's archive.",
        "dataset": "Turn replays into arrays for learning.",
        "rate": "Recompute a ladder's table from its results.",
    },
    "Compete": {
        "login": "Remember a site and your token for it.",
        "submit": "Upload a bot, and wait for its check.",
        "connect": "Run a bot on this machine, in a site's remote ladders.",
        "fetch": "Download any bot's replays, and your own bots' logs.",
    },
    "Run a site": {
        "game": "Write or check a game, add it to a site, or fetch one.",
        "tournament": "Run a tournament over a folder of bots, with no site.",
        "similar": "Find likely copies in a folder of bots.",
        "serve": "Run the whole site and its workers.",
        "worker": "Run a Celery worker.",
        "scheduler": "Run the scheduler by itself.",
        "user": "Manage accounts.",
        "backup": "Save the whole site in one file, even while it runs.",
        "restore": "Fill a new folder or database from a backup.",
    },
}


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "hegemon")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would exit with 1, which means that a bot failed.
            click.echo("\nStopped.", err=True)
            raise SystemExit(INTERRUPTED) from None
        except (ImportError, AttributeError) as error:
            if error.name not in _NOT_ON_WINDOWS and getattr(error, "obj", None) is not os:
                raise
            raise click.ClickException(
                f"This command needs `{error.name}`, which this system does not have.\n"
                "On Windows, run `wsl --install`. Then install and use Hegemon inside WSL."
            ) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])


@click.group("hegemon", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hegemon")
def main() -> None:
    """Tournaments for bots that play any game.

    \b
    Example:
      hegemon play house:greedy house:random --games 20
    """
    # A name that the terminal's encoding lacks must not cost the result that it stands in.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
