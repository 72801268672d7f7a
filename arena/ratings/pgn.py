"""The results in a file of chess games. The moves are not checked."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from arena.results import GameResult, MatchResult
from arena.spreadsheets import InvalidTable

from .files import Results
from .records import Entrant
from .totals import LadderTotals

_IS_PGN = re.compile(r'(?m)^[ \t]*\[\s*[A-Za-z]\w*\s*"')
_TOKEN = re.compile(
    r"""\[\s*(?P<tag>\w+)\s*"(?P<value>[^\n]*?)(?<!(?<!\\)\\)"\s*\]"""
    r"|\{[^}]*\}|(?m:;.*|^%.*)|\d+\.+|(?P<word>[^\s{[;]+)"
)
_RANKS = {"1-0": (1, 2), "0-1": (2, 1), "1/2-1/2": (1, 1), "1/2": (1, 1), "0.5-0.5": (1, 1)}
_USUAL_SIGNS = str.maketrans({"\N{EN DASH}": "-", ":": "-", "½": "1/2", " ": ""})


class _Game(NamedTuple):
    offset: int
    tags: dict[str, str]
    words: list[str]


def is_pgn(text: str) -> bool:
    return bool(_IS_PGN.search(text[:10_000]))


def read_pgn(text: str) -> tuple[Results, int]:
    """And how many games were left out: those with no result, and a player's against itself."""
    players: dict[str, Entrant] = {}
    totals, left_out = LadderTotals(), 0

    def refusal(game: _Game, problem: str) -> InvalidTable:
        line = text.count("\n", 0, game.offset) + 1
        return InvalidTable(f"the game on line {line} {problem}, or delete that game.")

    for game in _games(text):
        names = [" ".join(game.tags.get(side, "").split()) for side in ("white", "black")]
        if {"", "?"}.intersection(names):
            raise refusal(game, 'does not name both players. Give it [White "…"] and [Black "…"]')
        result = game.tags.get("result", "".join(game.words[-1:])).translate(_USUAL_SIGNS)
        if result == "*" or names[0].casefold() == names[1].casefold():
            left_out += 1
            continue
        if result not in _RANKS:
            raise refusal(game, f"has the result {result!r:.40}. Write 1-0, 0-1, 1/2-1/2 or *")
        for name in names:
            number = len(players) + 1
            players.setdefault(name.casefold(), Entrant(number, number, name, owner_id=number))
        entries = [players[name.casefold()].id for name in names]
        whole = hashlib.sha256(repr((entries, game.words)).encode()).hexdigest()[:24]
        fingerprint = whole if game.words[1:] else ""  # as engines can repeat a game
        played = GameResult(_RANKS[result], (False, False), fingerprint=fingerprint)
        totals.add(MatchResult(entries, [played]))
    if not players:
        raise InvalidTable("it has no game with a result between two players.")
    return Results(list(players.values()), totals, None), left_out


def _games(text: str) -> Iterator[_Game]:
    game = None
    for token in _TOKEN.finditer(text):
        if tag := (token["tag"] or "").lower():
            if game is None or game.words or tag in game.tags:
                yield from [game] if game else ()
                game = _Game(token.start(), {}, [])
            game.tags[tag] = re.sub(r"\\(.)", r"\1", token["value"])
        elif token["word"] and game:
            game.words.append(token["word"])
    yield from [game] if game else ()
