import pytest

from arena import check
from tests.bots import ANSWER, source, write_bot
from tests.games import HEAP

from .commands import hegemon


def test_a_good_bot_passes(tmp_path):
    result = hegemon("check", write_bot(tmp_path))
    assert result.exit_code == 0
    assert "2, 3, 4 players" in result.stdout


def test_a_bot_is_checked_at_every_table_size(tmp_path):
    bot = write_bot(tmp_path, decide=f"me, you = message['view']['players']\n{ANSWER}")
    assert hegemon("check", bot, "--players", 2).exit_code == 0

    result = hegemon("check", bot)
    assert result.exit_code == 1
    assert "of a 3-player game" in result.stdout
    assert "too many values to unpack" in result.stdout


def test_a_slow_bot_meets_every_seat_but_finishes_only_some_games(tmp_path, monkeypatch):
    finished, play_game = [], check.play_game

    def note_game(sandbox, fixture):
        record = play_game(sandbox, fixture)
        finished.append([one.name for one in fixture.seats].index("bot"))
        return record

    monkeypatch.setattr(check, "play_game", note_game)
    monkeypatch.setattr(check, "_SECONDS_IN_A_SHORT_GAME", 0)
    crash = f"assert (start['players'], start['seat']) != (3, 0)\n{ANSWER}"
    bot = write_bot(tmp_path, start="start = message\nsay(ready=True)", decide=crash)
    result = hegemon("check", bot, "--game", HEAP)
    assert "3-player game, in seat 0, the bot crashed" in result.stdout
    assert finished == [1, 0, 2, 0]


def test_the_compilers_messages_reach_the_author(tmp_path):
    result = hegemon("check", write_bot(tmp_path, before="def broken(:"))
    assert result.exit_code == 1
    assert "Failed (build)" in result.stdout
    assert "SyntaxError" in result.stdout
    assert "hegemon doctor" in result.stdout


def test_the_author_is_told_which_file_runs(tmp_path):
    (tmp_path / "src").mkdir()
    write_bot(tmp_path / "src", "main")
    assert '"src/main.py" is the entry' in hegemon("check", tmp_path, "--players", 2).stderr


@pytest.mark.parametrize(
    ("files", "cure"),
    [
        ({"main.py": "import Helper", "helper.py": ""}, "Helper.py, but the name is helper.py"),
        ({"main.py": "open('./a/book')", "a/Book": "1"}, "for a/book, but the name is a/Book"),
        ({"main.py": "import helper"}, "msgspec, hegemon_kit. If it is your own, give the bot's"),
        ({"run.sh": "X=1 python9 main.py", "main.py": source()}, "It runs python9, which is not"),
        ({"run.sh": "X=1 python3 main.py", "main.py": "import nonesuch"}, "Remove run.sh"),
    ],
)
def test_a_crash_that_the_log_explains_gets_its_own_cure(tmp_path, files, cure):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cure in hegemon("check", tmp_path, "--players", 2).stdout


def test_ctrl_c_is_not_taken_for_a_failure(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("hegemon.cli.check.check_contestant", interrupt)
    assert hegemon("check", write_bot(tmp_path)).exit_code == 130
