import json

import pytest

from arena.starters import search_starters
from tests.platform.cli.commands import hegemon
from tests.sandbox.back_ends import require_docker


@pytest.mark.services
@pytest.mark.timeout(900)
@pytest.mark.parametrize("language", search_starters("civ"))
def test_it_builds_in_docker_and_beats_random_play_with_the_compiled_model(language, tmp_path):
    require_docker()
    assert hegemon("new", tmp_path / "bot", "--language", language, "--search").exit_code == 0
    flags = ["--sandbox", "docker", "--games", 2, "--seed", 1, "--bank-ms", 600_000]
    hegemon("play", tmp_path / "bot", "house:random", *flags, "--replays", tmp_path)
    replays = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("*.json"))]
    assert [replay["result"]["ranks"] for replay in replays] == [[1, 2], [2, 1]]
    assert not any(replay["forfeits"] for replay in replays)
    assert not any("in Python" in log.read_text() for log in tmp_path.glob("*.log"))


def test_a_language_without_one_is_told_which_have_one(tmp_path):
    refused = hegemon("new", tmp_path, "--language", "go", "--search")
    assert (refused.exit_code, "only for python, c, cpp, rust" in refused.stderr) == (2, True)
    assert not list(tmp_path.iterdir())
