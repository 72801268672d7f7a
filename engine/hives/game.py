"""Hives: everyone moves at once, with many units, fog of war and too many actions to list."""

from collections import Counter
from random import Random
from typing import Any

from hegemon_kit import IllegalAction, Picture, SimultaneousGame

from . import meadow
from .meadow import SIZE, STEPS, Bee, Cell, around
from .picture import draw

FIRST_BEES, MAX_BEES, BEE_PRICE, MAX_LOAD = 3, 10, 4, 3
FIRST_BLOOMS = 4
ROUNDS_PER_BLOOM = {2: 8, 3: 5, 4: 4}  # by table size: too few flowers for all to live in peace


class Hives(SimultaneousGame):
    name, table_sizes = "hives", (2, 3, 4)
    defaults = {"rounds": 80, "sight": 3}
    house_bots = {
        "forager": "Flies to the nearest flower in sight, and home again.",
        "queen": "Remembers flowers, shares out the work, keeps out of danger, and robs hives.",
    }
    anchor = "forager"

    def start(self) -> None:
        self.ground = meadow.open_cells(self.random)
        corners = meadow.CORNERS[::2] if self.players == 2 else meadow.CORNERS
        self.hives = self.random.sample(corners, self.players)
        self.round, self.scores, self.hatched = 0, [0] * self.players, [0] * self.players
        self.nectar: Counter[Cell] = Counter()
        self.bees: list[Bee] = []
        self.stung: list[Bee] = []  # in the last round
        for seat in list(range(self.players)) * FIRST_BEES:
            self.hatch(seat)
        for _ in range(FIRST_BLOOMS):
            self.bloom()

    def view(self, seat: int) -> dict[str, Any]:
        seen = self.seen_by(seat)
        signs = dict.fromkeys(self.ground, "?") | dict.fromkeys(seen & self.ground, ".")
        return {
            "round": self.round,
            "scores": self.scores,
            "map": ["".join(signs.get((x, y), "#") for x in range(SIZE)) for y in range(SIZE)],
            "hives": [at(hive) for hive in self.hives],
            "bees": [{"id": bee.id, **at(bee.cell), "load": bee.load} for bee in self.swarm(seat)],
            "enemies": [
                {"seat": bee.seat, **at(bee.cell), "load": bee.load}
                for bee in self.bees
                if bee.seat != seat and bee.cell in seen
            ],
            "flowers": [
                {**at(cell), "nectar": nectar}
                for cell, nectar in sorted(self.nectar.items())
                if cell in seen
            ],
            "can_hatch": self.can_hatch(seat),
        }

    def check(self, seat: int, action: Any) -> None:
        """A bot may send any JSON at all, so test each part's type before its value."""
        if not isinstance(action, dict) or not set(action) <= {"moves", "hatch"}:
            raise IllegalAction('an action looks like {"moves": {"b1": "N"}, "hatch": false}')
        moves, hatch = action.get("moves", {}), action.get("hatch", False)
        if not isinstance(moves, dict):
            raise IllegalAction('"moves" must be an object, such as {"b1": "N"}')
        own = [bee.id for bee in self.swarm(seat)]
        for name, step in moves.items():
            if name not in own:
                raise IllegalAction(f"you have no bee {name!r:.20}. Yours are: {own}")
            if not isinstance(step, str) or step not in STEPS:
                raise IllegalAction(f'{name} must go "N", "E", "S" or "W". Leave it out to stay')
        if not isinstance(hatch, bool):
            raise IllegalAction('"hatch" must be true or false')
        if hatch and not self.can_hatch(seat):
            raise IllegalAction(f"hatching needs {BEE_PRICE} honey, and fewer than {MAX_BEES} bees")

    def example(self, seat: int, random: Random) -> dict[str, Any]:
        moves = {bee.id: random.choice("NESW") for bee in self.swarm(seat)}
        return {"moves": moves, "hatch": self.can_hatch(seat) and random.random() < 0.2}

    def resolve(self, actions: dict[int, Any]) -> None:
        for bee in self.bees:
            dx, dy = STEPS.get(actions[bee.seat].get("moves", {}).get(bee.id), (0, 0))
            x, y = bee.cell
            if (x + dx, y + dy) in self.ground:
                bee.cell = (x + dx, y + dy)
        for seat, action in actions.items():
            if action.get("hatch"):
                self.scores[seat] -= BEE_PRICE
                self.hatch(seat)
        self.fight()
        for bee in self.random.sample(self.bees, len(self.bees)):
            self.work(bee)
        self.nectar = +self.nectar  # drops the flowers that are empty
        for seat in range(self.players):
            if not self.swarm(seat):
                self.hatch(seat)
        self.round += 1
        if self.round >= self.options["rounds"]:
            self.finish(self.scores)
        elif self.round % ROUNDS_PER_BLOOM[self.players] == 0:
            self.bloom()

    def fight(self) -> None:
        fighters = [*((bee.seat, bee.cell) for bee in self.bees), *enumerate(self.hives)]

        def is_outnumbered(bee: Bee) -> bool:
            near = around(bee.cell, 1)
            return sum(1 if seat == bee.seat else -1 for seat, cell in fighters if cell in near) < 0

        self.stung = [bee for bee in self.bees if is_outnumbered(bee)]
        for bee in self.stung:
            self.bees.remove(bee)
            if bee.cell not in self.hives:
                self.nectar[bee.cell] += bee.load + 1

    def work(self, bee: Bee) -> None:
        if bee.cell == self.hives[bee.seat]:
            self.scores[bee.seat] += bee.load
            bee.load = 0
        elif bee.cell in self.hives:
            victim = self.hives.index(bee.cell)
            taken = min(MAX_LOAD - bee.load, self.scores[victim])
            self.scores[victim] -= taken
            bee.load += taken
        else:
            taken = min(MAX_LOAD - bee.load, self.nectar[bee.cell])
            self.nectar[bee.cell] -= taken
            bee.load += taken

    def bloom(self) -> None:
        cells = self.random.sample(sorted(self.ground - set(meadow.CORNERS)), 2)
        cell = min(cells, key=lambda cell: meadow.distance(cell, meadow.MIDDLE))
        for place in set(meadow.in_every_quarter(cell)):
            self.nectar[place] += 6 if meadow.distance(cell, meadow.MIDDLE) <= 4 else 3

    def hatch(self, seat: int) -> None:
        self.hatched[seat] += 1
        self.bees.append(Bee(f"b{self.hatched[seat]}", seat, self.hives[seat]))

    def can_hatch(self, seat: int) -> bool:
        return self.scores[seat] >= BEE_PRICE and len(self.swarm(seat)) < MAX_BEES

    def swarm(self, seat: int) -> list[Bee]:
        return [bee for bee in self.bees if bee.seat == seat]

    def seen_by(self, seat: int | None) -> frozenset[Cell]:
        if seat is None:
            return frozenset(meadow.CELLS)
        eyes = [self.hives[seat], *(bee.cell for bee in self.swarm(seat))]
        return frozenset().union(*(around(cell, self.options["sight"]) for cell in eyes))

    @staticmethod
    def action_in_words(action: dict[str, Any]) -> str:
        count = len(action.get("moves", {}))
        flight = f"moves {count or 'no'} {'bee' if count == 1 else 'bees'}"
        return f"{flight} and hatches one" if action.get("hatch") else flight

    def picture(self, seat: int | None) -> Picture:
        return draw(self, seat)


def at(cell: Cell) -> dict[str, int]:
    return {"x": cell[0], "y": cell[1]}
