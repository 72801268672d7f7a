"""At the stated limits: up to 8 seats, each with 300 orders a round, and a view of its own."""

from random import Random
from typing import Any

from hegemon_kit import IllegalAction, SimultaneousGame

UNITS = 300


class Armies(SimultaneousGame):
    name, table_sizes, defaults = "armies", (2, 4, 8), {"rounds": 200}

    def start(self) -> None:
        self.places, self.round = [[0] * UNITS for _ in range(self.players)], 0

    def view(self, seat: int) -> dict[str, Any]:
        return {"round": self.round, "units": [[*unit] for unit in enumerate(self.places[seat])]}

    def check(self, seat: int, action: Any) -> None:
        try:
            is_legal = all(0 <= one["unit"] < UNITS and one["step"] in (-1, 1) for one in action)
        except (TypeError, LookupError):
            is_legal = False
        if not is_legal or any(type(one["unit"]) is not int for one in action):
            raise IllegalAction('give a list of such as {"unit": 0, "step": -1}')

    def example(self, seat: int, random: Random) -> Any:
        step = random.choice((-1, 1))
        return [{"unit": unit, "step": step} for unit in range(UNITS)]

    def resolve(self, actions: dict[int, Any]) -> None:
        for seat, orders in actions.items():
            for order in orders:
                self.places[seat][order["unit"]] += order["step"]
        self.round += 1
        if self.round == self.options["rounds"]:
            self.finish([sum(places) for places in self.places])
