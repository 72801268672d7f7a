import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hegemon.cli import main

pyspiel = pytest.importorskip("pyspiel")

WITHOUT = "import sys; sys.modules['pyspiel'] = None; from hegemon.cli import main; main()"


def hegemon(*words, code=0):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == code, result.output
    return result


def without_openspiel(*words):
    command = [sys.executable, "-c", WITHOUT, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    game = "--game", "openspiel:hex", "--option", "board_size=3"
    hegemon("play", "house:random", "house:random", *game, "--games", 1, "--replays", folder)
    return folder / "0001.json"


def test_the_list_has_openspiels_games():
    games = json.loads(hegemon("game", "list", "--json").stdout)["games"]
    assert {"name": "openspiel:oh_hell", "table_sizes": [3, 4, 5, 6, 7]} in games
    assert games[0]["name"] == "civ"


def test_a_game_is_checked_or_refused_with_the_reason():
    assert "No fault" in hegemon("game", "check", "openspiel:nim", "--games", 1).output
    assert "chance" in hegemon("game", "check", "openspiel:negotiation", code=1).output


def test_a_replay_has_the_options_and_the_games_own_clock(replay):
    data = json.loads(replay.read_text())
    assert (data["setup"]["options"]["board_size"], data["clock"]["move_ms"]) == (3, 500)
    assert ": OK, " in hegemon("verify", replay).output
    assert f"plays {data['record']['names'][0]}." in hegemon("show", replay).output


def test_verify_fails_where_another_version_disagrees(replay, tmp_path):
    data = json.loads(replay.read_text())
    data["record"]["openspiel"], data["moves"][0]["action"] = "1.6", 99
    (changed := tmp_path / "changed.json").write_text(json.dumps(data))
    assert "were not checked. Use OpenSpiel 1.6" in hegemon("verify", changed, code=1).output
    assert "shown as it was recorded" in hegemon("show", changed).stderr


def test_without_openspiel_a_replay_opens_and_a_game_says_what_to_install(replay, tmp_path):
    verified = without_openspiel("verify", replay)
    assert verified.returncode == 0
    assert "its moves, its chance and its result were not checked" in verified.stdout
    assert ": OK" not in verified.stdout
    assert without_openspiel("view", replay, "--out", tmp_path / "page.html").returncode == 0
    refused = without_openspiel("game", "check", "openspiel:chess")
    assert 'pip install "open_spiel>=2.0.2,<3"' in refused.stderr
    assert "openspiel:" not in without_openspiel("game", "list", "--json").stdout


def test_a_tournaments_archive_verifies(tmp_path):
    for name in ("ada", "ben"):
        hegemon("new", tmp_path / "bots" / name, "--game", "openspiel:kuhn_poker")
    game = "--game", "openspiel:kuhn_poker", "--deals", 1, "--jobs", 1
    hegemon("tournament", tmp_path / "bots", "--out", tmp_path / "out", *game)
    assert ": OK, 2 games" in hegemon("verify", tmp_path / "out/archive.zip").output


def test_a_rerun_finds_a_move_although_its_id_is_another(tmp_path):
    game = "--game", "openspiel:phantom_ttt", "--games", 1, "--seed", 1
    hegemon("play", "house:random", "house:random", *game, "--replays", tmp_path)
    output = hegemon("rerun", tmp_path / "0001.json", "house:random", "--seat", 1).output
    assert "differ" not in output.replace("0 differ", "")


def test_a_person_chooses_a_move_by_its_name():
    words = ["play", "human", "house:random", "--game", "openspiel:chess", "--games", "1"]
    output = CliRunner().invoke(main, words, input="a6\n").output
    assert "human plays a6." in output
