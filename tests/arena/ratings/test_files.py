import csv
import io
from datetime import UTC, datetime
from random import Random

import pytest

from arena.ratings.files import csv_lines, json_lines, read_results
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult
from arena.spreadsheets import InvalidTable, decode

from .cast import bot

ENTRANTS = [
    bot(0, owner_id=None, name="house:greedy"),
    bot(1, name='Zoë, "the first"', active=False),
    bot(2, name="=1+1", bot_id=1, owner_id=1, predecessor_id=1),
    bot(1234, name="'unplayed'"),
]
FINISHED = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
MATCHES = [
    MatchResult(
        (1, 0), [GameResult((1, 2), (False, False)), GameResult((2, 1), (True, False))], 7, FINISHED
    ),
    MatchResult((0, 2, 0), [GameResult((2, 1, 2), (False,) * 3)] * 3, 1008, FINISHED),
]
CSV = "".join(csv_lines(ENTRANTS, MATCHES))


def assert_reads_back(data):
    entrants, totals, _ = read_results(decode(data).text)
    assert sorted(entrants, key=lambda entrant: entrant.id) == ENTRANTS
    assert sorted(totals.pair_rows()) == sorted(LadderTotals(MATCHES).pair_rows())
    assert sorted(totals.version_rows()) == sorted(LadderTotals(MATCHES).version_rows())


@pytest.mark.parametrize("lines", [csv_lines, json_lines])
def test_a_download_holds_all_that_the_table_needs(lines):
    assert_reads_back("".join(lines(ENTRANTS, MATCHES)).encode())


@pytest.mark.parametrize("lines", [csv_lines, json_lines])
def test_lines_are_written_before_the_matches_run_out(lines):
    matches = iter(MATCHES)
    next(line for line in lines(ENTRANTS, matches) if "2026-03-04T05:06:07+00:00" in line)
    assert list(matches) == MATCHES[1:]


def test_no_name_becomes_a_formula():
    assert ",'=1+1," in CSV


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")]
)
def test_a_spreadsheet_may_sort_reformat_and_save_it(delimiter, encoding):
    header, *rows = csv.reader(io.StringIO(decode(CSV.encode()).text))
    for row in rows:
        for index, column in enumerate(header):
            if row[index] and column.startswith(("active", "anchor", "forfeit")):
                row[index] = ("FALSE", "TRUE")[int(row[index])]
            elif row[index] and column in ("version", "match"):
                row[index] = f"{int(row[index]):,}"
            elif column == "finished":
                row[index] = "4/3/26 5:06"
    rows.append(header)
    Random(0).shuffle(rows)
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(
        [["Results"], [], *(row[::-1] for row in rows)]
    )
    assert_reads_back(saved.getvalue().encode(encoding))


def edited(line, old, new):
    lines = decode(CSV.encode()).text.splitlines(keepends=True)
    assert old in lines[line - 1]
    lines[line - 1] = lines[line - 1].replace(old, new, 1) if new else ""
    return "".join(lines)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\n", "the file is empty"),
        (edited(1, "anchor", "pin"), "line 1: the header lacks anchor"),
        (edited(2, "entrant", ""), "line 5: version 0 has no entrant row"),
        (edited(3, "entrant,1", "entrant,0"), "line 3: version is '0'. An earlier entrant"),
        (edited(7, "game", ""), "line 6: match 7 has 1 of its 2 games"),
        (edited(7, "game", "total"), "line 7: type is 'total'. Write entrant or game"),
        (edited(7, ":00,2,", ":00,1,"), "line 7: game 1 of match 7 is there twice"),
        (edited(7, ":00,2,1,", ":00,2,2,"), "line 7: match 7 has other versions on line 6"),
        (
            edited(7, ":00,2,1,2", ":00,2,1,3"),
            "line 7: rank_1 is '3'. With 2 players, write 1 to 2",
        ),
        (edited(7, ",7,", ",1.2E+11,"), "line 7: match is '1.2E.11'. Write a whole number"),
        ("".join(csv_lines(ENTRANTS, MATCHES * 2)), "line 11: game 1 of match 7 is there twice"),
        ("".join(json_lines(ENTRANTS, MATCHES))[:-9], "line 9 is not one whole JSON object"),
        ("[" * 100_000, "line 1 is not one whole JSON object"),
    ],
    ids=lambda value: value[:30],
)
def test_a_damaged_file_is_refused_with_the_line_and_the_cure(text, complaint):
    with pytest.raises(InvalidTable, match=complaint):
        read_results(decode(text.encode()).text)


@pytest.mark.parametrize("stray", ["# my ladder", "```json"])
def test_a_stray_line_above_json_lines_is_named(stray):
    with pytest.raises(InvalidTable, match="line 1 is not one whole JSON object"):
        read_results(stray + "\n" + "".join(json_lines(ENTRANTS, MATCHES)))


@pytest.mark.parametrize("lines", [csv_lines, json_lines])
def test_an_entrant_without_a_name_is_refused(lines):
    with pytest.raises(InvalidTable, match="name is empty"):
        read_results("".join(lines([bot(0, name="")], [])).lstrip("\ufeff"))
