"""The size of Halite: a map of 64 by 64 that every seat sees, and 100 carts a seat."""

from random import Random
from typing import Any

from hegemon_kit import IllegalAction, SimultaneousGame

SIZE, CARTS = 64, 100
STEPS = {"n": (0, -1), "s": (0, 1), "e": (1, 0), "w": (-1, 0), "dig": (0, 0)}


class Quarry(SimultaneousGame):
    name, table_sizes, defaults = "quarry", (2, 4), {"rounds": 300}

    def start(self) -> None:
        self.stone = [[self.random.randrange(500) for _ in range(SIZE)] for _ in range(SIZE)]
        seats = [seat for seat in range(self.players) for _ in range(CARTS)]
        self.carts = {str(cart): [seat, cart % SIZE, seat * 9] for cart, seat in enumerate(seats)}
        self.scores, self.round = [0] * self.players, 0

    def view(self, seat: int) -> dict[str, Any]:
        carts = [{"id": i, "seat": s, "x": x, "y": y} for i, (s, x, y) in self.carts.items()]
        return {"round": self.round, "stone": self.stone, "carts": carts, "scores": self.scores}

    def check(self, seat: int, action: Any) -> None:
        if not isinstance(action, dict) or not all(
            cart in self.carts and self.carts[cart][0] == seat and order in list(STEPS)
            for cart, order in action.items()
        ):
            raise IllegalAction("give each of your carts a direction, or dig")

    def example(self, seat: int, random: Random) -> Any:
        orders = list(STEPS)
        return {cart: random.choice(orders) for cart in self.carts if self.carts[cart][0] == seat}

    def resolve(self, actions: dict[int, Any]) -> None:
        for seat, orders in actions.items():
            for cart, order in orders.items():
                (_, x, y), (across, down) = self.carts[cart], STEPS[order]
                self.carts[cart][1:] = (x + across) % SIZE, (y + down) % SIZE
                if order == "dig":
                    self.scores[seat] += (dug := self.stone[y][x] // 4)
                    self.stone[y][x] -= dug
        self.round += 1
        if self.round == self.options["rounds"]:
            self.finish(self.scores)
