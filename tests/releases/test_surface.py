"""A program that was written against any release still finds all that it used."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from arena.kit import add_kit
from hegemon_old_names import OLD_NAMES

from .surface import is_missing, site_facts

RECORDS = sorted(Path(__file__).with_name("surfaces").glob("*.txt"))


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_nothing_that_was_released_is_gone(record):
    pytest.importorskip("pettingzoo", reason="PettingZoo needs Python 3.14 or older")
    site = site_facts()
    assert [fact for fact in record.read_text().splitlines() if is_missing(fact, site)] == []


@pytest.mark.parametrize(
    "fact",
    [
        "name arena.umpire:",
        "name arena.referee:Umpire",
        "arg arena.referee:rotate table 1 !",
        "arg arena.referee:rotate table 0 =",
        "flag hegemon play --loud",
    ],
)
def test_a_loss_is_noticed(fact):
    assert is_missing(fact, site=set())


def test_an_old_name_is_the_same_object_as_the_new():
    pytest.importorskip("pettingzoo", reason="PettingZoo needs Python 3.14 or older")

    def find(path):
        module, _, attributes = path.partition(":")
        thing = import_module(module)
        for attribute in filter(None, attributes.split(".")):
            thing = getattr(thing, attribute)
        return thing

    assert [old for old, new in OLD_NAMES.items() if find(old) != find(new)] == []


def test_the_kit_in_a_sandbox_has_its_old_names_too(tmp_path):
    add_kit(tmp_path)
    (tmp_path / "engine.py").write_text("raise SystemExit('the bot has an engine.py of its own')")
    facts = [line.split() for record in RECORDS for line in record.read_text().splitlines()]
    names = {
        path
        for kind, path, *_ in facts
        if kind == "name" and path.startswith("hegemon_kit") and "." not in path.partition(":")[2]
        if "environment" not in path  # PettingZoo is not in the sandbox
    }
    program = "import pkgutil, sys; [pkgutil.resolve_name(name) for name in sys.argv[1:]]"
    subprocess.run([sys.executable, "-S", "-E", "-c", program, *names], cwd=tmp_path, check=True)


def test_the_command_runs_beside_a_users_own_engine(tmp_path):
    (tmp_path / "engine.py").write_text("raise SystemExit('this is not the engine')")
    subprocess.run([sys.executable, "-m", "hegemon", "new", "bot"], cwd=tmp_path, check=True)
    assert (tmp_path / "bot/main.py").exists()
