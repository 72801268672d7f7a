"""A ladder's results as CSV or JSON lines: all that is needed to recompute its table."""

import json
from collections.abc import Iterable, Iterator

from arena.spreadsheets import csv_line

from .records import Entrant, Match

_ENTRANT_COLUMNS = ("version", "bot", "name", "owner", "predecessor", "active", "anchor")
_SLOT_COLUMNS = tuple(
    f"{column}_{slot}" for slot in "1234" for column in ("version", "rank", "forfeit")
)
_COLUMNS = ("type", *_ENTRANT_COLUMNS, "match", "finished", "game", *_SLOT_COLUMNS)


def csv_lines(entrants: Iterable[Entrant], matches: Iterable[Match]) -> Iterator[str]:
    """Lines with their endings, to be sent as UTF-8: a row for each entrant, then for each game."""
    yield "\ufeff" + csv_line(_COLUMNS)  # without the mark, Excel misreads UTF-8
    for record in _records(entrants, matches):
        yield csv_line(record.get(column) for column in _COLUMNS)


def json_lines(entrants: Iterable[Entrant], matches: Iterable[Match]) -> Iterator[str]:
    """Lines with their endings: the rows of `csv_lines` as objects."""
    for record in _records(entrants, matches):
        yield json.dumps(record, separators=(",", ":")) + "\n"


def _records(entrants: Iterable[Entrant], matches: Iterable[Match]) -> Iterator[dict[str, object]]:
    for each in entrants:
        values = (
            each.id,
            each.bot_id,
            each.name,
            each.owner_id,
            each.predecessor_id,
            each.active,
            each.anchor,
        )
        yield {"type": "entrant", **dict(zip(_ENTRANT_COLUMNS, values, strict=True))}
    for match in matches:
        finished = match.finished and match.finished.isoformat(timespec="seconds")
        for number, game in enumerate(match.games, 1):
            slots = zip(match.versions, game.ranks, map(bool, game.forfeits), strict=True)
            cells = dict(
                zip(_SLOT_COLUMNS, (cell for slot in slots for cell in slot), strict=False)
            )
            yield {"type": "game", "match": match.id, "finished": finished, "game": number, **cells}
