import json

import pytest

from tests.bots import ANSWER, write_bot

from .commands import hegemon


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Seat 1, named bot, takes the first legal action, until it crashes at move 10."""
    folder = tmp_path_factory.mktemp("game")
    bot = write_bot(folder, decide=f"assert id < 10, 'out of ideas'\n{ANSWER}")
    hegemon("play", "house:greedy", bot, "--seed", 1, "--replays", folder)
    return folder / "0001.json"


def test_a_crash_comes_again_with_its_log(game):
    result = hegemon("rerun", game, game.with_name("bot.py"))
    assert result.exit_code == 1
    assert "The same as the replay in 4 answers." in result.stdout
    assert "At move 10 of a 2-player game, in seat 1, the bot crashed" in result.stdout
    assert "out of ideas" in result.stderr


def test_a_mended_bot_answers_where_the_seat_forfeited(game, tmp_path):
    result = hegemon("rerun", game, write_bot(tmp_path))
    assert result.exit_code == 0
    assert 'Move 10: the seat forfeited, now "play ' in result.stdout


def test_differences_are_listed_and_the_recorded_game_goes_on_up_to_the_move(game, tmp_path):
    bot = write_bot(tmp_path, decide="print('at', id); say(id=id, action=legal[-1])")
    result = hegemon("rerun", game, bot, "--seat", 1, "--move", 6)
    assert result.exit_code == 1
    assert "in 3 answers, first at move 2." in result.stdout
    assert "Move 6: was " in result.stdout
    assert result.stderr.endswith("--- move 6 ---\nat 6\n")


def test_a_bot_that_hangs_is_given_up_on(game, tmp_path):
    result = hegemon("rerun", game, write_bot(tmp_path, decide="time.sleep(60)"), "--patience", 1)
    assert result.exit_code == 1
    assert "At move 2 of a 2-player game, in seat 1, the bot gave no answer" in result.stdout


def test_print_writes_only_the_messages(game):
    lines = hegemon("rerun", game, "--seat", 1, "--move", 6, "--print").stdout.splitlines()
    assert [json.loads(line).get("id") for line in lines] == [None, 2, 3, 6]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--seat", 2, "--print"], "this game's seats are 0 (house:greedy), 1 (bot)"),
        (["house:random"], "choose a --seat: 0 (house:greedy), 1 (bot)"),
        (["--seat", 1, "--move", 4, "--print"], "Its nearest moves: 2, 3, 6."),
        (["--seat", 1], "name a BOT to run, or give --print"),
    ],
)
def test_a_wrong_request_says_what_would_do(game, words, complaint):
    result = hegemon("rerun", game, *words)
    assert result.exit_code == 2
    assert complaint in result.stderr
