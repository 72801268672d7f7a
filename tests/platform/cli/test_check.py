from tests.bots import ANSWER, write_bot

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


def test_the_compilers_messages_reach_the_author(tmp_path):
    result = hegemon("check", write_bot(tmp_path, before="def broken(:"))
    assert result.exit_code == 1
    assert "Failed (build)" in result.stdout
    assert "SyntaxError" in result.stdout
