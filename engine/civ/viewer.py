"""What the scripts in web/ are given to draw. Whatever takes a rule to know is worked out here."""

from hegemon_kit.narration import Narrator
from hegemon_kit.rules import Json

from . import choices
from .cards import DOMAINS, NAMES, NO_CARDS
from .position import Position
from .scoring import majorities


class Viewer:
    def __init__(self, game: Position) -> None:
        self._game = game

    def setting(self) -> Json:
        game = self._game
        return {
            **game.rules(),
            "domains": NAMES,
            "deck": game.deck,
            "measures": [
                {"title": "Cards from hegemony", "best": 0, "worst": game.table.hegemony},
                {"title": "Majorities", "best": len(DOMAINS), "worst": 0},
            ],
        }

    def position(self, game: Position) -> Json:
        held = majorities(game.areas)
        position: Json = {"ages": game.view(0)["deck"], "discard": list(game.discard)}
        distances = []
        for seat, area in enumerate(game.areas):
            goals = [game.cards_for_hegemony(seat, domain) for domain in DOMAINS]
            distances.append(min(goal - cards for goal, cards in zip(goals, area, strict=True)))
            position |= {
                f"area{seat}": list(area),
                f"hand{seat}": list(game.hands[seat]),
                f"goals{seat}": goals,
                f"levels{seat}": [game.table.level(cards) for cards in area],
                f"majorities{seat}": held[seat],
                f"embargoes{seat}": game.embargoes[seat],
                f"democracies{seat}": game.democracies[seat],
                f"used{seat}": game.used_permanent if seat == game.seat else (),
            }
        return position | {"race": [distances, [len(domains) for domains in held]]}


class SeatViewer:
    """For a person who plays a seat. It leaves out the deck and the other hands."""

    def __init__(self, game: Position, seat: int) -> None:
        self._whole, self._seat = Viewer(game), seat

    def setting(self) -> Json:
        return self._whole.setting() | {"deck": []}

    def position(self, game: Position) -> Json:
        position = self._whole.position(game)
        for other in game.opponents[self._seat]:
            position |= {f"hand{other}": NO_CARDS, f"unseen{other}": sum(game.hands[other])}
        return position

    def guide(self, game: Position, narrator: Narrator) -> list[Json]:
        return choices.guide(game)

    def turn(self, game: Position, narrator: Narrator) -> Json:
        offered = choices.choices(game, narrator.names)
        return {"question": choices.question(game), "choices": offered}
