"""A tournament's games, the last drawn first. A page starts from a match's number."""

import heapq
from collections.abc import Collection

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.jobs.models import Status
from hegemon.matches.models import Game
from hegemon.queries.game_lists import GAMES_A_PAGE, with_seats
from hegemon.tournaments.models import Place, Tournament


def played_by(tournament: Tournament, *together: Place) -> set[int]:
    """In a game with one side: the numbers of an entry's own matches, or of a pair's."""
    wanted = {place.version_id for place in together}
    own = tournament.matches.filter(games__seats__version=together[0].version_id)
    return {
        number or 0 for number, slots in own.values_list("number", "slots") if {*slots} == wanted
    }


def page_of_games(
    visitor: Visitor,
    tournament: Tournament,
    before: int | None,
    numbers: Collection[int] | None = None,
) -> tuple[list[Game], int | None]:
    """Of all matches, or of those with these numbers; and the `before` of the next page."""
    most = GAMES_A_PAGE // tournament.plan.layout.games
    matches = tournament.matches.filter(status=Status.FINISHED).order_by("-number")
    if before is not None:
        matches = matches.filter(number__lt=before)
    if numbers is not None:
        earlier = (number for number in numbers if before is None or number < before)
        matches = matches.filter(number__in=heapq.nlargest(most + 1, earlier))
    found = list(matches.values_list("pk", "number")[: most + 1])
    games = access.games(visitor).filter(match__in=[pk for pk, _ in found[:most]])
    older = found[most - 1][1] if found[most:] else None
    return list(with_seats(games).order_by("-match__number", "rotation")), older
