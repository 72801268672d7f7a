"""A ladder's results as CSV or JSON lines: all that is needed to recompute its table.

Both hold a record for each entrant and one for each game. A game lists its match's slots, in the
same order in every game. A ladder that is not ranked by wins has one more record, which says how it
is ranked. No record depends on its place in the file.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from arena.results import GameResult, MatchResult
from arena.seating import Layout
from arena.spreadsheets import InvalidTable, Row, csv_line, read_rows, safe_cell
from hegemon_kit.sides import Shape, rivals

from .records import TABLE_SIZES, Entrant
from .totals import LadderTotals

_ENTRANT_COLUMNS = ("version", "bot", "name", "owner", "predecessor", "active", "anchor")
_SLOTS = [
    (f"version_{slot}", f"rank_{slot}", f"forfeit_{slot}", f"points_{slot}")
    for slot in range(1, max(TABLE_SIZES) + 1)
]
_MIN_SLOTS_WRITTEN = 4
_REQUIRED = ("type", *_ENTRANT_COLUMNS, "match", "game", *_SLOTS[0][:3], *_SLOTS[1][:3])
_RANKING_COLUMNS = ("ranked_by", "sides", "lower_is_better", "worst_score")
_DOWNLOAD_AGAIN = "or download the results again."
# An object on any early line, so that a stray line above it is named as the fault.
_JSON = re.compile(r'\A\s*[{[]|^\s*\{\s*"\w', re.MULTILINE)


class Results(NamedTuple):
    entrants: list[Entrant]
    totals: LadderTotals
    shape: Shape | None
    """None if it is ranked by wins. Only the number of its sides is known."""


def csv_lines(
    entrants: Iterable[Entrant],
    matches: Iterable[MatchResult],
    *,
    players: int = _MIN_SLOTS_WRITTEN,
    fingerprints: bool = False,
    shape: Shape | None = None,
) -> Iterator[str]:
    """Lines with their endings, to be sent as UTF-8.

    Every match needs an id of its own, and all of its versions among the entrants. The header
    comes first, so say how many `players` the largest table has, and if games have `fingerprints`.
    """
    by_score = shape is not None and shape.ranked_by != "wins"
    slots = [slot[: 3 + by_score] for slot in _SLOTS[: max(players, _MIN_SLOTS_WRITTEN)]]
    columns = ["type", *_ENTRANT_COLUMNS, "match", "finished", "game", *chain(*slots)]
    columns += ["fingerprint"] * fingerprints + ["case", *_RANKING_COLUMNS] * by_score
    yield "\ufeff" + csv_line(columns)  # without the mark, Excel misreads UTF-8
    for record in _records(entrants, matches, shape):
        if missing := record.keys() - columns:
            raise ValueError(f"match {record['match']} needs the columns {sorted(missing)}")
        yield csv_line(map(record.get, columns))


def json_lines(
    entrants: Iterable[Entrant], matches: Iterable[MatchResult], *, shape: Shape | None = None
) -> Iterator[str]:
    """Lines with their endings: the rows of `csv_lines` as objects."""
    for record in _records(entrants, matches, shape):
        yield json.dumps(record, separators=(",", ":")) + "\n"


def read_results(text: str) -> Results:
    """Read either format, from `arena.spreadsheets.decode`. Raises `InvalidTable`."""
    if not text or text.isspace():
        raise InvalidTable("the file is empty. Download the results of a ladder that has entrants.")
    reader = _Reader(_read_shape(text))
    for row in _rows(text):
        kind = row.cells.get("type", "").lower()
        if kind == "game":
            reader.add_game(row)
        elif kind == "entrant":
            reader.add_entrant(row)
        elif kind != "ranking" and not row.above_header:
            raise row.refuse("type", "Write entrant or game, or delete the row.")
    return reader.finish()


def _rows(text: str) -> Iterable[Row]:
    return _json_rows(text) if _JSON.search(text[:1000]) else read_rows(text, _REQUIRED)


def _read_shape(text: str) -> Shape | None:
    if not re.search("ranked.by", text, re.IGNORECASE):
        return None
    for row in _rows(text):
        if row.cells.get("type", "").lower() == "ranking":
            worst = None if row.is_empty("worst_score") else row.number("worst_score")
            sides = rivals(_up_to(len(_SLOTS), row, "sides")).sides
            match row.text("ranked_by").lower():
                case "score" | "relative" as ranked_by:
                    return Shape(sides, ranked_by, row.boolean("lower_is_better"), worst)
            raise row.refuse("ranked_by", "Write score or relative.")
    return None


def _records(
    entrants: Iterable[Entrant], matches: Iterable[MatchResult], shape: Shape | None
) -> Iterator[dict[str, object]]:
    by_score = False
    if shape and (by_score := shape.ranked_by != "wins"):
        ranking = shape.ranked_by, len(shape.sides), shape.lower_is_better, shape.worst_score
        yield {"type": "ranking", **dict(zip(_RANKING_COLUMNS, ranking, strict=True))}
    for entrant in entrants:
        yield {
            "type": "entrant",
            "version": entrant.id,
            "bot": entrant.bot_id,
            "name": entrant.name,
            "owner": entrant.owner_id,
            "predecessor": entrant.predecessor_id,
            "active": entrant.active,
            "anchor": entrant.anchor,
        }
    for match in matches:
        finished = match.finished and match.finished.isoformat(timespec="seconds")
        for number, game in enumerate(match.games, 1):
            record = {"type": "game", "match": match.id, "finished": finished, "game": number}
            slots = zip(
                match.entries, game.ranks, game.forfeits, *[game.points] * by_score, strict=True
            )
            for columns, cells in zip(_SLOTS, slots, strict=False):
                record.update(zip(columns, cells, strict=False))
            if by_score and match.case is not None:
                record["case"] = match.case
            if game.fingerprint:
                record["fingerprint"] = game.fingerprint
            yield record


def _json_rows(text: str) -> Iterator[Row]:
    for line, content in enumerate(io.StringIO(text, newline=None), 1):
        if content.isspace():
            continue
        try:
            record = json.loads(content.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InvalidTable(
                f"line {line} is not one whole JSON object. Put one on each line, {_DOWNLOAD_AGAIN}"
            )
        cells = {key: str(value).strip() for key, value in record.items() if value is not None}
        if "name" in cells:
            cells["name"] = safe_cell(cells["name"])  # which `Row.text` will undo
        yield Row(line, cells)


class _OpenMatch(NamedTuple):
    line: int
    versions: list[int]
    games: dict[int, GameResult]


class _Reader:
    """Adds each match to the totals as soon as it is whole, so that games are not kept."""

    def __init__(self, shape: Shape | None) -> None:
        self._shape = shape
        self._entrants: dict[int, Entrant] = {}
        self._totals = LadderTotals(shape=shape)
        self._open: dict[int, _OpenMatch] = {}
        self._counted: set[int] = set()
        self._first_played: dict[int, int] = {}

    def add_entrant(self, row: Row) -> None:
        entrant = Entrant(
            id=row.integer("version"),
            bot_id=row.integer("bot"),
            name=row.text("name"),
            owner_id=None if row.is_empty("owner") else row.integer("owner"),
            predecessor_id=None if row.is_empty("predecessor") else row.integer("predecessor"),
            active=row.boolean("active"),
            anchor=row.boolean("anchor"),
        )
        if not entrant.name:
            raise row.refuse("name", "Write the bot's name.")
        if entrant.id in self._entrants:
            raise row.refuse("version", "An earlier entrant has that too. Delete one of the rows.")
        self._entrants[entrant.id] = entrant

    def add_game(self, row: Row) -> None:
        players = len(self._shape.sides if self._shape else _SLOTS)
        while not self._shape and players > 2 and all(map(row.is_empty, _SLOTS[players - 1])):
            players -= 1
        if not self._shape and not row.is_empty("points_1"):
            raise InvalidTable(
                f"line {row.line} has points, but no row says how they are ranked. "
                f"Put back the row of type ranking, {_DOWNLOAD_AGAIN}"
            )
        versions, ranks, forfeits, points = [], [], [], []
        for version, rank, forfeit, own in _SLOTS[:players]:
            versions.append(row.integer(version))
            ranks.append(_up_to(players, row, rank))
            forfeits.append(row.boolean(forfeit))
            if self._shape:
                points.append(None if forfeits[-1] else row.number(own))
        match_id, number = row.integer("match"), _up_to(players, row, "game")

        match = self._open.setdefault(match_id, _OpenMatch(row.line, versions, {}))
        if match_id in self._counted or number in match.games:
            raise InvalidTable(
                f"line {row.line}: game {number} of match {match_id} is there twice. Delete one."
            )
        if versions != match.versions:
            raise InvalidTable(
                f"line {row.line}: match {match_id} has other versions on line {match.line}. "
                f"Sort whole rows only, {_DOWNLOAD_AGAIN}"
            )
        match.games[number] = GameResult(ranks, forfeits, points, row.cells.get("fingerprint", ""))
        if len(match.games) == Layout(players).games:
            games = [game for _, game in sorted(self._open.pop(match_id).games.items())]
            case = None if players > 1 and row.is_empty("case") else row.integer("case")
            self._totals.add(MatchResult(versions, games, case=case))
            self._counted.add(match_id)
            for played in versions:
                self._first_played.setdefault(played, match.line)

    def finish(self) -> Results:
        for match_id, match in self._open.items():
            raise InvalidTable(
                f"line {match.line}: match {match_id} has {len(match.games)} of its "
                f"{Layout(len(match.versions)).games} games. "
                f"Delete the whole match, {_DOWNLOAD_AGAIN}"
            )
        for version, line in self._first_played.items():
            if version not in self._entrants:
                raise InvalidTable(
                    f"line {line}: version {version} has no entrant row. Add one, {_DOWNLOAD_AGAIN}"
                )
        return Results(list(self._entrants.values()), self._totals, self._shape)


def _up_to(players: int, row: Row, column: str) -> int:
    number = row.integer(column)
    if not 1 <= number <= players:
        raise row.refuse(column, f"With {players} players, write 1 to {players}.")
    return number
