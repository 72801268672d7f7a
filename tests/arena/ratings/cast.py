"""Entrants and results for the rating tests."""

from itertools import count

from arena.ratings.fit import Fit
from arena.ratings.records import Entrant
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult

_match_ids = count(1)


def bot(version, **fields):
    """A bot with an owner of its own. Version 0 is the anchor."""
    defaults = {"bot_id": version, "name": f"bot {version}", "owner_id": version}
    return Entrant(version, **{**defaults, "anchor": version == 0, **fields})


def bots(number, **fields):
    return [bot(version, **fields) for version in range(number)]


def match(versions, *rankings):
    games = [GameResult(ranks, [False] * len(versions)) for ranks in rankings]
    return MatchResult(versions, games, next(_match_ids))


def duel(first, second, *, won=0, split=0, lost=0):
    """So many deals in which `first` won both games, one, and neither."""
    win, loss = (1, 2), (2, 1)
    deals = [(win, win)] * won + [(win, loss)] * split + [(loss, loss)] * lost
    return [match((first, second), *games) for games in deals]


def fit(entrants, matches):
    totals = LadderTotals(matches)
    return Fit(entrants, totals.version_rows(), totals.pair_rows())
