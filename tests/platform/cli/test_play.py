import json
import re
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from arena.referee import play_game
from arena.replays.files import read_replay
from arena.replays.story import narrate
from hegemon.cli import main
from sandbox.interface import SandboxError
from tests.bots import write_bot
from tests.waiting import wait_until

from .commands import hegemon


def games_in(folder):
    replays = [read_replay(path) for path in sorted(folder.glob("*.json"))]
    return [(r.players, r.setup, [move.action for move in r.moves]) for r in replays]


def test_seats_rotate_over_one_deal_and_the_score_is_the_share_beaten(tmp_path):
    bots = ["house:greedy", "house:random", write_bot(tmp_path, "quitter", decide="sys.exit(1)")]
    result = hegemon("play", *bots, "--games", 4, "--seed", 1, "--json", "--replays", tmp_path)

    summary = json.loads(result.stdout)
    assert summary["games"] == 4
    assert [(bot["name"], bot["score"], bot["forfeits"]) for bot in summary["bots"]] == [
        ("house:greedy", 1, 0),
        ("house:random", 0.5, 0),
        ("quitter", 0, 4),
    ]
    assert "quitter forfeited 4 games (crash: 4)" in result.stderr
    players, setups, _ = zip(*games_in(tmp_path), strict=True)
    assert [seats[0].name for seats in players] == [*bots[:2], "quitter", bots[0]]
    assert setups[0] == setups[1] == setups[2] != setups[3]
    assert (tmp_path / "0004.seat2.log").exists()


def test_a_seed_gives_the_same_games_at_any_number_of_jobs(tmp_path):
    for jobs in (1, 3):
        flags = ["--games", 4, "--seed", 7, "--jobs", jobs, "--replays", tmp_path / str(jobs)]
        hegemon("play", "house:random", "house:random", *flags)
    assert len(games_in(tmp_path / "1")) == 4
    assert games_in(tmp_path / "1") == games_in(tmp_path / "3")


def test_the_clock_flags_reach_the_game_and_a_name_is_not_markup(tmp_path):
    flags = ["--move-ms", 700, "--bank-ms", 9000, "--replays", tmp_path]
    result = hegemon("play", write_bot(tmp_path, "[bold]x"), "house:greedy", *flags)
    assert read_replay(tmp_path / "0001.json").clock == {"move_ms": 700, "bank_ms": 9000}
    assert "[bold]x" in result.stdout


@pytest.mark.parametrize(
    ("bots", "complaint"),
    [
        (["house:greedy"], "name 2 to 4 bots, not 1"),
        (["house:greedy", "house:clever"], "Choose one of: house:random, house:greedy"),
        (["house:greedy", "missing.py"], "There is no file or folder missing.py"),
    ],
)
def test_a_wrong_bot_is_named(bots, complaint):
    result = hegemon("play", *bots)
    assert result.exit_code != 0
    assert complaint in result.stderr


def test_ctrl_c_keeps_the_finished_games(tmp_path):
    command = [sys.executable, "-m", "hegemon", "play", "house:greedy", "house:greedy", "--json"]
    flags = ["--games", "100000", "--jobs", "2", "--replays", tmp_path]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE) as play:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.json"))) >= 3)
        finally:
            play.send_signal(signal.SIGINT)
        summary = json.load(play.stdout)
    assert play.returncode == 130
    assert 2 <= summary["games"] <= len(games_in(tmp_path))


def test_the_printed_seed_repeats_a_series(tmp_path):
    bots = ["house:greedy", "house:greedy"]
    seed = json.loads(hegemon("play", *bots, "--json", "--replays", tmp_path / "a").stdout)["seed"]
    result = hegemon("play", *bots, "--seed", seed, "--replays", tmp_path / "b")
    assert f"with --seed {seed}" in result.stdout
    assert games_in(tmp_path / "a") == games_in(tmp_path / "b")


def test_earlier_games_in_the_folder_are_set_aside_and_other_files_stay(tmp_path):
    (tmp_path / "earlier-1").mkdir()
    for name in ("0001.json", "0001.seat3.log", "0002.json", "notes.txt"):
        (tmp_path / name).write_text("old")
    result = hegemon("play", "house:greedy", "house:greedy", "--replays", tmp_path)

    assert f"to {tmp_path / 'earlier-2'}" in result.stderr
    assert {path.name for path in tmp_path.glob("*.*")} == {
        *("0001.json", "0001.seat0.log", "0001.seat1.log", "notes.txt")
    }
    assert [path.read_text() for path in (tmp_path / "earlier-2").iterdir()] == ["old"] * 3


def test_a_failed_sandbox_keeps_the_result_so_far(monkeypatch):
    games = []

    def play_only_one(sandbox, fixture):
        if games:
            raise SandboxError("the engine is gone")
        games.append(play_game(sandbox, fixture))
        return games[0]

    monkeypatch.setattr("arena.series.play_game", play_only_one)
    result = hegemon("play", "house:greedy", "house:greedy", "--games", 3, "--jobs", 1, "--json")
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (1, 1)
    assert "the engine is gone" in result.stderr


def test_a_person_plays_by_number_or_name_and_sees_no_other_hand(tmp_path):
    flags = ["--seed", 3, "--move-ms", 60_000, "--replays", tmp_path]
    typed = b"0\n\xff\n  PLAY  science\n" + b"1\n" * 200
    result = hegemon("play", "house:greedy", "human", *flags, input=typed)

    replay = read_replay(tmp_path / "0001.json")
    story = narrate(replay, seat=1)
    assert result.stdout.count("Type a number from 1 to") == 2
    assert replay.moves[2].action == "play science"
    assert re.findall(r"^  ((?:human|house:greedy) [a-z].*\.)$", result.stdout, re.M) == [
        line.text for line in story.lines
    ]
    assert story.ending in result.stdout


def test_the_end_of_a_persons_input_stops_the_game_and_leaves_stdout_to_json():
    result = hegemon("play", "human", "house:random", "house:greedy", "--json", input="1\n")
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (130, 0)
    assert "The order of play is: human, house:random, house:greedy." in result.stderr


def test_long_names_stay_apart_in_the_table(tmp_path):
    bots = [write_bot(tmp_path, f"{'final_' * 9}{ending}") for ending in "QZ"]
    assert {"Q", "Z"} <= set(hegemon("play", *bots).stdout)


def test_a_name_that_the_terminal_cannot_show_does_not_cost_the_result(tmp_path):
    words = ["play", str(write_bot(tmp_path, "初")), "house:random"]
    result = CliRunner(charset="cp1252").invoke(main, words, catch_exceptions=False)
    assert "\\u521d" in result.stdout
