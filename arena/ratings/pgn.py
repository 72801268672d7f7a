"""The results in a file of chess games. The moves are not checked."""

import hashlib

from arena.pgn import RANKS, UNFINISHED, PgnGame, games_in
from arena.results import GameResult, MatchResult
from arena.spreadsheets import InvalidTable

from .files import Results
from .records import Entrant
from .totals import LadderTotals


def read_pgn(text: str) -> tuple[Results, int]:
    """And how many games were left out: those with no result, and a player's against itself."""
    players: dict[str, Entrant] = {}
    totals, left_out = LadderTotals(), 0

    def refusal(game: PgnGame, problem: str) -> InvalidTable:
        line = text.count("\n", 0, game.offset) + 1
        return InvalidTable(f"the game on line {line} {problem}, or delete that game.")

    for game in games_in(text):
        if not game.tags:  # such as a title
            continue
        names = [" ".join(game.tags.get(side, "").split()) for side in ("white", "black")]
        if {"", "?"}.intersection(names):
            raise refusal(game, 'does not name both players. Give it [White "…"] and [Black "…"]')
        result = game.result
        if result == UNFINISHED or names[0].casefold() == names[1].casefold():
            left_out += 1
            continue
        if result not in RANKS:
            raise refusal(game, f"has the result {result!r:.40}. Write 1-0, 0-1, 1/2-1/2 or *")
        for name in names:
            number = len(players) + 1
            players.setdefault(name.casefold(), Entrant(number, number, name, owner_id=number))
        entries = [players[name.casefold()].id for name in names]
        whole = hashlib.sha256(repr((entries, game.moves, result)).encode()).hexdigest()[:24]
        fingerprint = whole if game.moves else ""  # as engines can repeat a game
        played = GameResult(RANKS[result], (False, False), fingerprint=fingerprint)
        totals.add(MatchResult(entries, [played]))
    if not players:
        raise InvalidTable("it has no game with a result between two players.")
    return Results(list(players.values()), totals, None), left_out
