"""The kit as a bot meets it: copied into its folder, installed, and as the manual shows it."""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
import hegemon_kit
from arena.kit import add_kit, may_use_kit
from engine.civ.game import Civ
from hegemon_kit import play_game, score

ROOT = Path(__file__).parents[3]
(ANY_GAME, IN_ONE_PROCESS), [MONTE_CARLO] = (
    re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    for page in ("docs/kit.md", "engine/civ/python.md")
)


def first_decision(folder, source, *flags):
    """Run a bot that has an engine.py of its own, and return its answers and its log."""
    (folder / "main.py").write_text(source)
    (folder / "engine.py").write_text("raise SystemExit('the wrong engine')")
    game, clock = (
        Civ(2, Civ.new_setup(2, random.Random(0).shuffle)),
        {"move_ms": 100, "bank_ms": 5000},
    )
    start = {"seat": 0, "players": 2, "bot_seed": 7, "rules": game.rules(), "clock": clock}
    decide = {"id": 0, "view": game.view(0), "events": [], "legal": game.legal(), "bank_ms": 5000}
    messages = [{"type": "start", **start}, {"type": "decide", **decide}, {"type": "end"}]
    done = subprocess.run(
        [sys.executable, *flags, folder / "main.py"],
        input="".join(json.dumps(message) + "\n" for message in messages),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    ready, answer = map(json.loads, done.stdout.splitlines())
    assert (ready, answer["id"]) == ({"ready": True}, 0)
    assert answer["action"] in game.legal()
    return done.stderr


def test_a_bot_runs_on_its_copy_of_the_kit_with_nothing_installed(tmp_path):
    add_kit(tmp_path, "civ")
    first_decision(tmp_path, MONTE_CARLO, "-S")


def test_a_bot_runs_on_the_installed_kit(tmp_path):
    first_decision(tmp_path, MONTE_CARLO)


def test_the_kit_finds_the_engine_beside_it_as_a_wheel_lays_them_out(tmp_path, monkeypatch):
    for package in (hegemon_kit, engine):
        shutil.copytree(package.__path__[0], tmp_path / "site" / package.__name__)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    first_decision(tmp_path, MONTE_CARLO, "-S")


def test_an_unfinished_print_goes_to_the_log_and_spoils_no_answer(tmp_path):
    source = "import hegemon_kit\nhegemon_kit.run(lambda d: print('hm', end='') or d.legal[0])"
    assert first_decision(tmp_path, source) == "hm"


def test_the_kit_imports_no_game_and_nothing_slow(tmp_path):
    add_kit(tmp_path, "civ")
    source = "import sys, hegemon_kit\nhegemon_kit.run(lambda d: print(*sys.modules) or d.legal[0])"
    imported = set(first_decision(tmp_path, source, "-S").split())
    assert not [name for name in imported if "civ" in name]
    assert not imported & {"dataclasses", "inspect", "pathlib", "numpy", "logging"}


@pytest.mark.parametrize("name", ["hegemon_kit.py", "hegemon_kit/__init__.py"])
def test_a_bot_keeps_a_kit_of_its_own(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    add_kit(tmp_path, "civ")
    assert [path.read_text() for path in tmp_path.rglob("*.py")] == ["mine"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [("a/b.py", "import json", False), ("a/b.py", "import hegemon_kit", True), ("b.pkl", "", True)],
)
def test_only_a_bot_that_cannot_use_the_kit_goes_without(tmp_path, name, text, expected):
    (tmp_path / "a").mkdir()
    (tmp_path / name).write_text(text)
    assert may_use_kit(tmp_path) == expected


def test_the_manuals_monte_carlo_bot_beats_random_play():
    bot = {"__name__": "bot"}
    exec(MONTE_CARLO, bot)
    game = play_game([bot["choose"], lambda d: d.random.choice(d.legal)], seed=0)
    assert score(game.result.ranks, 0) == 1


def test_the_manuals_first_bot_plays_listed_and_unlisted_games():
    manual = {"__name__": "manual"}
    exec(ANY_GAME + IN_ONE_PROCESS, manual)
    assert manual["game"].result.ranks == (2, 1)
    for game, options in (("connect_four", {}), ("hives", {"rounds": 2})):
        assert play_game([manual["choose"]] * 2, 1, game=game, options=options).result


def test_events_that_were_kept_packed_come_out_whole(monkeypatch):
    monkeypatch.setattr("hegemon_kit.decision._UNCOMPRESSED_BYTES", 100)
    start = {"seat": 0, "players": 2, "rules": {}, "bot_seed": 0}
    decision = hegemon_kit.Decision(start | {"clock": {"move_ms": 1, "bank_ms": 1}})
    events = [{"seat": 0, "action": [number] * 9} for number in range(9)]
    for number, event in enumerate(events):
        decision.update({"view": {}, "legal": None, "bank_ms": 0, "events": [event]})
        if number >= 6:
            assert decision.events == events[: number + 1]
