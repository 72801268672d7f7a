"""Which openings a game may have, and which of them a deal gives. A book is read in `books`."""

from collections.abc import Sequence

from arena.deals import Deal, Opening, Openings, derive
from arena.games import examinations
from arena.games.stand_in import run_with
from hegemon_kit import openings as kit
from hegemon_kit.game import Game
from hegemon_kit.rules import Json


class InvalidOpenings(ValueError):
    """The text is a sentence that names the cause and the fix."""


def usual_openings(rules: type[Game], players: int, options: Json) -> Openings:
    """Raises GameError."""
    if not rules.perfect_information:
        return Openings()
    return Openings(int(run_with(rules, kit.usual_length, players, options)))


def require_possible(rules: type[Game], players: int, options: Json) -> None:
    if reason := run_with(rules, kit.obstacle, players, options):
        raise InvalidOpenings(f"{rules.name} cannot have openings, as {reason}. Leave them out.")


def require_playable(
    rules: type[Game], players: int, options: Json, openings: Openings, places: Sequence[str] = ()
) -> None:
    """`places` says where each line of a book came from."""
    if openings:
        require_possible(rules, players, options)
    if not openings.book:
        return
    setup = Deal(b"").setup(rules, players, options)
    starts = [(line.in_setup(setup), line.moves) for line in openings.book]
    if fault := run_with(rules, examinations.false_opening, players, starts, seconds=60):
        number, reason = fault
        place = places[number] if places else f"Line {number + 1} of the book"
        raise InvalidOpenings(f"{place}: {reason}. Give a book without it.")


def dealt(
    rules: type[Game], players: int, options: Json, openings: Openings, deal: Deal
) -> tuple[Json, Opening]:
    """A game's set-up, and the moves that are made before its players are asked."""
    setup, opening = deal.setup(rules, players, options), Opening()
    seed = derive(deal.secret, "opening")
    if openings.book:
        opening = openings.book[int.from_bytes(seed) % len(openings.book)]
    elif openings.moves:
        terms = players, setup, openings.moves, seed.hex()
        opening = Opening(run_with(rules, examinations.draw_opening, *terms))
    return opening.in_setup(setup), opening
