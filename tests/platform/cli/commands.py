from click.testing import CliRunner

from hegemon.cli import main


def hegemon(*arguments, input=None):  # noqa: A002
    """Run the command in this process."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, input=input, catch_exceptions=False)
