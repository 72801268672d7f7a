import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from arena.game_tools import check
from arena.games import watchdog
from arena.replays import files as replay_files
from hegemon_kit.games import GAMES, find_game
from tests.games import BUILDERS, HEAP, PIG, SEALED_BIDS, write_game

from .commands import hegemon


@pytest.fixture
def in_one_process(monkeypatch):
    monkeypatch.setattr(check, "same_in_other_processes", lambda trial: None)


def fault_in(folder, *flags, count=1):
    """The report, once each fault's own command has shown it again."""
    found = hegemon("game", "check", folder, "--games", 4, *flags)
    assert found.exit_code == 1, found.output
    faults = re.findall(r"^(A fault .*?)See it again: hegemon (.*?)$", found.stdout, re.M | re.S)
    assert len(faults) == count, found.stdout
    for text, command in faults:
        again = hegemon(*shlex.split(command))
        assert again.exit_code == 1
        assert text.splitlines()[2] in again.stdout
    return found.stdout


def test_the_list_has_every_bundled_game():
    games = json.loads(hegemon("game", "list", "--json").stdout)["games"]
    assert games[0] == {"name": "civ", "table_sizes": [2, 3, 4]}
    assert {"name": "liars_dice", "table_sizes": [2, 3, 4, 5, 6]} in games
    assert "Connect four" in hegemon("game", "list").stdout


@pytest.mark.parametrize(
    ("folder", "name"), [("Sea War!", "sea_war"), ("2048", "my_2048"), ("civ", "my_civ")]
)
def test_a_new_game_is_named_after_its_folder(tmp_path, folder, name):
    assert hegemon("game", "new", tmp_path / folder).exit_code == 0
    assert f'name = "{name}"' in (tmp_path / folder / "game.py").read_text()


def test_a_new_game_passes_the_check_and_is_never_written_over(tmp_path):
    hegemon("game", "new", tmp_path)
    checked = hegemon("game", "check", tmp_path, "--games", 1, "--option", "coins=7")
    assert checked.exit_code == 0, checked.output
    assert checked.stdout.count("7 on average, from 7 to 7") == 3
    assert "house:greedy passed the upload check." in checked.stdout

    (tmp_path / "game.py").unlink()
    assert "rules.md exists, so nothing was written" in hegemon("game", "new", tmp_path).stderr
    assert not (tmp_path / "game.py").exists()


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("game", [*GAMES, PIG, SEALED_BIDS, BUILDERS], ids=lambda g: Path(g).name)
def test_a_sound_game_has_no_fault(game):
    short = {"hives": ["--option", "rounds=10"], "liars_dice": ["--option", "dice=2"]}
    flags = [
        "--games",
        1,
        "--players",
        {"constellation": 1, "connect_four": 2, "civ": 2}.get(game, 3),
    ]
    checked = hegemon("game", "check", game, *flags, *short.get(game, []))
    assert checked.stdout.endswith("No fault found.\n"), checked.output


@pytest.mark.services
@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_a_bundled_game_passes_the_whole_check(game, tmp_path):
    source = game if game == "civ" else shutil.copytree(find_game(game).folder, tmp_path / "copy")
    checked = hegemon("game", "check", source)
    assert checked.exit_code == 0, checked.output


@pytest.mark.usefixtures("in_one_process")
def test_it_reports_a_seat_that_always_wins():
    flags = ["--option", "stones=1", "--players", 2, "--games", 30]
    assert "Seat scores  100% ±8, 0% ±8" in hegemon("game", "check", HEAP, *flags).stdout


def method(signature, *lines):
    return "\n    ".join([f"def {signature}:", *lines])


def view(*lines):
    return method("view(self, seat)", *lines)


def picture(*lines):
    return method("picture(self, seat)", *lines)


FAULTS = {
    "ZeroDivisionError": view("return {'x': 1 / (self.stones != 7)}"),
    "the view of seat 0 is not JSON": view("return {'x': {1, 2}}"),
    "the view of seat 0 must be a dict": view("return [self.stones]"),
    "an action of seat 0 is not JSON": method("actions(self, seat)", "return [1, float('nan')]"),
    "a number above 2**53": method("actions(self, seat)", "return [2**60]"),
    "may take 64 KiB": method("actions(self, seat)", "return ['x' * 70_000]"),
    "has no legal action": method("actions(self, seat)", "return [1] * (self.stones > 3)"),
    "Take all chance from self.random": method(
        "start(self)", "import random", "self.stones, self.luck = 9, random.random()"
    )
    + "\n"
    + view("return {'luck': self.luck}"),
    "`example` must take its chance": method(
        "example(self, seat, random)", "import random", "return random.choice(self.legal())"
    ),
    "`view` changes the game": view(
        "self.seen = getattr(self, 'seen', 0) + 1", "return {'seen': self.seen}"
    ),
    "the replay does not verify": view("self.stones = min(self.stones, 9)", "return {}"),
    "a copy shares state": method("copy(self)", "return self"),
    "a copy differs": method("copy(self)", "return type(self)(self.players, {})"),
    "after seat 0 forfeits": method("current_scores(self)", "assert not self.forfeited"),
    "picture(None) is not valid SVG": picture("return '<svg>'"),
    "picture(1) must be a Picture": picture("return '<svg/>' if seat == 1 else None"),
    "`picture` changes the game": picture("self.stones += 1"),
    "action_in_words(1) must give text": "action_in_words = staticmethod(lambda action: action)",
    "Write @staticmethod above it": method("action_in_words(self, action)", "return 'takes'"),
    "give it no `self`": method("action_in_words(action)", "return 'takes'"),
    "`decision.sample()` differs": method("start(self)", "self.stones = self.random.randint(9, 99)")
    + "\n"
    + method("public_setup(self)", "return {}"),
}


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("words", FAULTS)
def test_each_fault_is_named_and_can_be_seen_again(tmp_path, words):
    assert words in fault_in(write_game(tmp_path, change=FAULTS[words]))


@pytest.mark.usefixtures("in_one_process")
def test_an_error_shows_only_the_games_own_lines_and_keeps_the_options(tmp_path):
    broken = write_game(tmp_path, change=view("return {'x': 1 / (self.stones != 30)}"))
    report = fault_in(broken, "--option", "stones=33")
    assert report.count('File "') == report.count('game.py", line') == 1


@pytest.mark.usefixtures("in_one_process")
def test_one_run_reports_each_different_fault_once(tmp_path):
    causes = ["a copy shares state", "picture(None) is not", "action_in_words(1) must give text"]
    changes = {cause: next(FAULTS[key] for key in FAULTS if cause in key) for cause in causes}
    at_three = view("assert self.players < 3", "return {'stones': self.stones}")
    report = fault_in(write_game(tmp_path, at_three=at_three, **changes), count=4)
    assert all(cause in report for cause in [*causes, "AssertionError", "Found 4 faults."])


UNLISTED_FAULTS = {
    "when a bot sends": method("check(self, seat, action)", "action['bricks']"),
    "ValueError: junk": method("check(self, seat, action)", "pass")
    + "\n"
    + method(
        "resolve(self, actions)",
        "if not isinstance(actions[0], dict): raise ValueError('junk')",
        "self.finish(self.scores)",
    ),
    "which is refused: there are 1000 bricks": method(
        "example(self, seat, random)", "return {'bricks': [999] * 3}"
    ),
}


@pytest.mark.parametrize("words", UNLISTED_FAULTS)
def test_faults_where_actions_are_not_listed(tmp_path, words):
    broken = write_game(tmp_path, BUILDERS, change=UNLISTED_FAULTS[words])
    assert words in fault_in(broken, "--games", 1, "--players", 2)


@pytest.mark.usefixtures("in_one_process")
def test_a_game_must_end_unless_it_sets_its_own_limit(tmp_path):
    endless = method("play(self, seat, action)", "pass")
    found = hegemon(
        "game", "check", write_game(tmp_path / "a", change=endless), "--games", 1, "--players", 2
    )
    assert "did not end in 32,000 moves" in found.stdout
    limited = write_game(tmp_path / "b", change=endless, limit="max_moves = 9")
    assert "move_limit 100%" in hegemon("game", "check", limited, "--games", 1).stdout


def test_a_hang_is_stopped_at_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.2)
    hangs = write_game(tmp_path, change=method("start(self)", "while True: pass"))
    found = hegemon("game", "check", hangs)
    assert found.stdout.count("one step took over") == 1
    assert "while True" in found.stdout


def test_a_replay_must_fit_the_limits(monkeypatch):
    monkeypatch.setattr(replay_files, "_MAX_BYTES", 200)
    assert "the replay could not be opened" in fault_in(HEAP)


def test_the_order_of_a_set_is_chance_too(tmp_path):
    unordered = write_game(tmp_path, change=view("return {'x': list(set('abcdefghijkl'))}"))
    found = hegemon("game", "check", unordered, "--games", 1, "--players", 2)
    assert "The order of a set" in found.stdout


def test_a_bots_copy_needs_no_file_that_it_lacks(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/one").write_text("9")
    start = method("start(self)", "self.stones = int(open(self.folder + '/data/one').read())")
    found = hegemon("game", "check", write_game(tmp_path, change=start), "--games", 1)
    assert "The rules need a file that is not public" in found.stdout
    (tmp_path / "data").rename(tmp_path / "maps")
    moved = write_game(tmp_path / "maps", change=start)
    assert "only the files beside game.py" in hegemon("game", "check", moved, "--games", 1).stdout


@pytest.mark.usefixtures("in_one_process")
def test_the_anchor_must_be_a_house_bot(tmp_path):
    found = hegemon("game", "check", write_game(tmp_path, change="anchor = 'nobody'"), "--games", 1)
    assert (found.exit_code, "names 'nobody'" in found.stderr) == (1, True)


@pytest.mark.usefixtures("in_one_process")
def test_house_bots_and_starters_that_were_left_behind_by_the_rules_are_faults(tmp_path):
    hegemon("game", "new", tmp_path)
    rules = tmp_path / "game.py"
    rules.write_text(rules.read_text().replace('{"coins": self.coins', '{"row": self.coins'))
    (tmp_path / "starters/python").mkdir(parents=True)
    (tmp_path / "starters/python/main.py").write_text("def broken(:")
    report = fault_in(tmp_path, "--players", 2, count=2)
    assert re.search("in house:greedy.*KeyError: 'coins'.*in starters/python.*Syntax", report, re.S)


def test_play_names_its_game_and_a_replay_asks_for_the_rules_that_played_it(tmp_path):
    bots = ["house:random", "house:random"]
    assert (
        "1 game of Heap in" in hegemon("play", *bots, "--game", HEAP, "--replays", tmp_path).stdout
    )
    changed = write_game(tmp_path / "changed", change=method("play(self, seat, action)", "pass"))
    for command in ("show", "verify"):
        refused = hegemon(command, tmp_path / "0001.json", "--game", changed)
        assert refused.exit_code == 1
        assert "give --game the version that played this game" in refused.stderr
