import json
import shutil

import pytest

from arena.starters import LANGUAGES
from tests.games import BUILDERS, write_game
from tests.sandbox.back_ends import require_docker

from .commands import hegemon


def test_a_folder_with_other_files_gets_a_starter(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert hegemon("new", tmp_path, "--language", "Rust").exit_code == 0
    names = {path.name for path in tmp_path.rglob("*.*")}
    assert names == {"README.md", "Cargo.toml", "main.rs", "hegemon.toml"}


@pytest.mark.parametrize("existing", ["Cargo.toml", "main.py", "src"])
def test_nothing_is_written_over_or_beside_a_bot(tmp_path, existing):
    (tmp_path / existing).write_text("mine")
    result = hegemon("new", tmp_path, "--language", "rust")
    assert result.exit_code == 1
    assert f"{existing} exists, so nothing was written" in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(existing, "mine")]


def test_a_dangling_link_is_not_written_through(tmp_path):
    (tmp_path / "main.py").symlink_to(tmp_path / "elsewhere")
    assert hegemon("new", tmp_path).exit_code == 1
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.services
@pytest.mark.timeout(1200)  # the language's image may have to be built
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_passes_the_check_beats_random_and_follows_its_seed(
    language, tmp_path, monkeypatch
):
    require_docker()
    monkeypatch.setenv("HEGEMON_SANDBOX", "docker")
    monkeypatch.chdir(tmp_path)
    hegemon("new", "bot", "--language", language)
    check = hegemon("check", "bot")
    assert check.exit_code == 0, check.output

    flags = ["--games", 16, "--seed", 1, "--jobs", 1, "--json", "--replays", "games"]
    starter, _ = json.loads(hegemon("play", "bot", "house:random", *flags).stdout)["bots"]
    assert starter["interval"][0] > 0.5
    assert starter["forfeits"] == 0

    def repeats(bot_seed=None):
        replay = json.loads((tmp_path / "games/0001.json").read_text())
        replay["players"][0]["bot_seed"] = bot_seed or replay["players"][0]["bot_seed"]
        (tmp_path / "again.json").write_text(json.dumps(replay))
        return "The same as the replay" in hegemon("rerun", "again.json", "bot").stdout

    assert repeats()
    assert not all(repeats(bot_seed) for bot_seed in (12345, 987654321, 5550123))


AWKWARD_ACTIONS = r"""
def actions(self, seat):
    awkward = {"say": '"é🎲"\\\n<', "sizes": [0.1 + 0.2, 0.9384923784923741, -(2**53) + 1]}
    if self.stones % 2:
        return [{"take": take, "to": None, "flag": True, **awkward} for take in range(9)]
    return [[None, False, 0, "", [], {}, 1.5][self.stones // 2 % 7]]
def play(self, seat, action):
    self.stones -= 1
    if not self.stones:
        self.finish([1, 0])
"""


@pytest.mark.services
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_plays_any_game_legally_and_follows_its_seed(language, tmp_path, monkeypatch):
    require_docker()
    monkeypatch.setenv("HEGEMON_SANDBOX", "docker")
    monkeypatch.chdir(tmp_path)
    listed = write_game(tmp_path / "listed", changes=AWKWARD_ACTIONS)
    hegemon("new", "bot", "--language", language, "--game", listed)

    def actions(game, seed):
        flags = ["--game", game, "--seed", seed, "--replays", tmp_path / "games"]
        played = hegemon("play", "bot", "bot", *flags)
        assert played.exit_code == 0, played.output
        path = tmp_path / "games/0001.json"
        replay = json.loads(path.read_text())
        shutil.rmtree(path.parent)
        assert not replay["forfeits"], played.output
        return [move["action"] for move in replay["moves"]]

    assert actions(listed, 1) == actions(listed, 1) != actions(listed, 2)
    (tmp_path / "bot/hegemon.toml").unlink()  # which names the first game
    assert len(actions(BUILDERS, 1)) == 6
