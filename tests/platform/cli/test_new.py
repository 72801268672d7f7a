import json

import pytest

from arena.starters import LANGUAGES
from tests.sandbox.back_ends import require_docker

from .commands import hegemon


def test_a_folder_with_other_files_gets_a_starter(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert hegemon("new", tmp_path, "--language", "Rust").exit_code == 0
    assert {path.name for path in tmp_path.rglob("*.*")} == {"README.md", "Cargo.toml", "main.rs"}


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
