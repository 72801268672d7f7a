import re
import shlex
import subprocess
import sys

import click
import pytest

from hegemon.cli import SECTIONS, main

from .commands import hegemon

COMMANDS = [name for section in SECTIONS.values() for name in section]


def modules_loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    return {name.partition(".")[0] for name in output.splitlines()[-1].split()}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_with_options_that_exist(name):
    text = hegemon(name, "--help").stdout
    examples = re.findall(rf"^ +hegemon ({name}\b[^|>\n]*)", text.partition("Example")[2], re.M)
    assert examples
    for example in examples:
        command, words = main, shlex.split(example, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        options = {flag for option in command.params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= options


def test_the_list_of_commands_loads_none_of_them():
    code = "from hegemon.cli import main; main(['--help'], standalone_mode=False)"
    assert not modules_loaded_by(code) & {"arena", "engine", "sandbox", "django", "rich"}


def test_the_authors_commands_do_not_load_django():
    names = [name for title in SECTIONS if title != "Run a site" for name in SECTIONS[title]]
    loaded = modules_loaded_by("\n".join(f"import hegemon.cli.{name}" for name in names))
    assert "arena" in loaded
    assert "django" not in loaded


@pytest.mark.parametrize("name", COMMANDS)
def test_ctrl_c_is_never_taken_for_a_failure(name, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(main.get_command(None, name), "parse_args", interrupt)
    result = hegemon(name)
    assert (result.exit_code, result.stderr) == (130, "\nStopped.\n")
