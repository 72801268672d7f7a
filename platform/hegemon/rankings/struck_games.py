"""Takes games against disqualified teams out of the counts that a table shows."""

from collections.abc import Collection, Iterable, Sequence

from arena.results import MatchResult
from hegemon.ladders.models import Entry, Ladder
from hegemon.matches.results import results_of


def subtract(ladder: Ladder, entries: Sequence[Entry], struck: Collection[int]) -> None:
    """From these entries, which must not be saved then: a team may be reinstated."""
    others = {each.version_id: each for each in entries if each.version_id not in struck}
    for match in _counted_matches(ladder, (each for each in entries if each.version_id in struck)):
        for version in others.keys() & match.entries:
            entry, outcomes = others[version], match.half_points(version, struck)
            entry.comparisons -= len(outcomes)
            entry.half_points -= sum(outcomes)
            if {*match.entries} <= {version, *struck}:  # with another rival, the games still count
                slot = match.entries.index(version)
                points = [game.points[slot] for game in match.games if not game.forfeits[slot]]
                entry.games -= len(match.games)
                entry.forfeits -= match.forfeits(version)
                entry.scored -= sum(own is not None for own in points)
                entry.points -= sum(filter(None, points))


def _counted_matches(ladder: Ladder, entries: Iterable[Entry]) -> list[MatchResult]:
    """As many as each entry's totals hold, which for a frozen table is not all."""
    counted = ladder.matches.filter(revision__isnull=False).order_by("revision", "pk").distinct()
    matches = {
        match
        for each in entries
        for match in counted.filter(games__seats__version=each.version_id)[
            : each.games // ladder.layout.games
        ]
    }
    return results_of(list(matches))
