import json

from tests.bots import write_bot
from tests.games import HEAP

from .commands import hegemon


def test_a_bot_against_itself_is_undecided():
    flags = ["--max-games", 4, "--jobs", 1, "--json"]
    summary = json.loads(hegemon("compare", "house:greedy", "house:greedy", *flags).stdout)
    low, high = summary["interval"]
    assert (summary["verdict"], summary["elo"], summary["games"]) == ("undecided", 0, 4)
    assert low == -high < 0


def test_forfeits_are_loud_and_namesakes_go_by_their_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("new", "old"):
        (tmp_path / folder).mkdir()
        write_bot(tmp_path / folder, start=f"sys.exit(3) if {folder == 'new'} else say(ready=1)")
    result = hegemon("compare", "new/bot.py", "old/bot.py", "--jobs", 1)

    assert result.exit_code == 0
    assert "Worse: new/bot.py is worse than old/bot.py." in result.stdout
    assert "by new/bot.py, 0 by old/bot.py. Fix them" in result.stdout
    assert "crashed with exit code 3" in result.stderr


def test_too_few_games_for_a_deal_are_refused():
    result = hegemon("compare", "house:greedy", "house:random", "--players", 3, "--max-games", 2)
    assert result.exit_code == 2
    assert "one match takes 3 games" in result.stderr


def test_two_fixed_bots_in_a_game_without_chance_give_no_verdict(tmp_path):
    perfect = write_bot(tmp_path, "a", decide="say(id=id, action=legal[-1])")
    weak = write_bot(tmp_path, "b", decide="say(id=id, action=legal[0])")
    flags = ("--game", HEAP, "--option", "stones=3", "--jobs", 1)
    printed = hegemon("compare", perfect, weak, *flags).stdout
    assert all(part in printed for part in ("Undecided", "8 games repeated", "a scored 100%"))
    summary = json.loads(hegemon("play", perfect, weak, *flags, "--games", 8, "--json").stdout)
    assert (summary["repeated_games"], summary["bots"][0]["score"]) == (6, 1)
    assert summary["bots"][0]["interval"][0] < 0.5
