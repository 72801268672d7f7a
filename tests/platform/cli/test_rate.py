import json

import pytest
from click.testing import CliRunner

from arena.ratings.files import csv_lines, json_lines
from hegemon.cli.rate import rate
from tests.arena.ratings.cast import bot, duel, fit

ENTRANTS = [bot(0, name="house:greedy"), bot(1, name="Zoë"), bot(2, name="[red]\x1b[2J")]
MATCHES = duel(1, 0, won=30, split=10, lost=10)


def run(*arguments, stdin=None):
    return CliRunner().invoke(rate, list(map(str, arguments)), stdin, catch_exceptions=False)


@pytest.mark.parametrize("lines", [csv_lines, json_lines])
def test_it_recomputes_the_published_table(lines, tmp_path):
    path = tmp_path / "results"
    path.write_bytes("".join(lines(ENTRANTS, MATCHES)).encode())
    items = json.loads(run(path, "--json").stdout)["items"]
    assert [(item["rank"], item["name"], item["elo"], *item["interval"]) for item in items] == [
        (rank, entrant.name, rating.elo, rating.low, rating.high)
        for rank, entrant, rating, _ in fit(ENTRANTS, MATCHES).standings()
    ]


def test_the_table_shows_names_as_text_and_explains_its_marks():
    output = run("-", stdin="".join(csv_lines(ENTRANTS, MATCHES)).encode()).stdout
    assert "[red]\\x1b[2J" in output
    assert "70.0%" in output
    assert "? provisional" in output


def test_a_guessed_encoding_is_mentioned_and_can_be_overruled():
    saved = "".join(csv_lines([bot(0, name="Царь")], []))[1:].encode("cp1251")
    assert "--encoding" in run("-", stdin=saved).stderr
    result = run("-", "--encoding", "cp1251", stdin=saved)
    assert ("Царь" in result.stdout, result.stderr) == (True, "")


def test_a_bad_file_is_named_with_its_fault(tmp_path):
    path = tmp_path / "cut.csv"
    path.write_bytes("".join(list(csv_lines(ENTRANTS, MATCHES))[:5]).encode())
    result = run(path)
    assert result.exit_code == 1
    assert f"{path}: line 5: match" in result.stderr


def test_bots_of_one_name_are_told_apart():
    twins = [bot(1, name="my_bot"), bot(2, name="my_bot")]
    output = run("-", stdin="".join(csv_lines(twins, [])).encode()).stdout
    assert all(f"my_bot (bot {twin.bot_id})" in output for twin in twins)
