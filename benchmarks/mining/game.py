"""A game of the size that big contests use: 64 by 64 cells, 400 rounds and 100 carts a seat."""

from random import Random
from typing import Any

from hegemon_kit import IllegalAction, Picture, SimultaneousGame

SIZE, CARTS, RICHEST = 64, 100, 1000
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0), "dig": (0, 0)}


class Mining(SimultaneousGame):
    name, table_sizes = "mining", (2,)
    defaults = {"rounds": 400, "plain_svg": False}

    def start(self) -> None:
        cells = range(SIZE)
        self.ore = [[int(RICHEST * self.random.random() ** 3) for _ in cells] for _ in cells]
        self.carts = [[[16 + 32 * seat] * 2 + [0] for _ in range(CARTS)] for seat in (0, 1)]
        self.round, self.scores = 0, [0, 0]

    def view(self, seat: int) -> dict[str, Any]:
        return {"round": self.round, "carts": self.carts[seat]}

    def check(self, seat: int, action: Any) -> None:
        if not isinstance(action, list) or not set(map(str, action)) <= set(STEPS):
            raise IllegalAction("send a list with a step for each cart")

    def example(self, seat: int, random: Random) -> list[str]:
        return random.choices(list(STEPS), k=CARTS)

    def resolve(self, actions: dict[int, Any]) -> None:
        for seat, steps in actions.items():
            for cart, step in zip(self.carts[seat], steps, strict=False):
                x, y = (cart[0] + STEPS[step][0]) % SIZE, (cart[1] + STEPS[step][1]) % SIZE
                dug = self.ore[y][x] // 4 if step == "dig" else 0
                self.ore[y][x] -= dug
                self.scores[seat] += dug
                cart[:] = x, y, cart[2] + dug
        self.round += 1
        if self.round == self.options["rounds"]:
            self.finish(self.scores)

    def picture(self, seat: int | None) -> Picture | str:
        if self.options["plain_svg"]:
            return self._plain_svg()
        picture = Picture(SIZE, SIZE).heat(self.ore, 0, RICHEST)
        for owner, carts in enumerate(self.carts):
            for number, (x, y, load) in enumerate(carts):
                with picture.named(f"Cart {owner}.{number}", x, y, {"load": load}):
                    picture.piece(0, 0, owner)
        return picture

    def _plain_svg(self) -> str:
        """As someone would write it with no thought of its size: an element for every cell."""
        cells = (
            f'<rect x="{x}" y="{y}" width="1" height="1" fill="rgb(0,{ore // 4},90)"/>'
            for y, row in enumerate(self.ore)
            for x, ore in enumerate(row)
        )
        carts = (
            f'<circle cx="{x}.5" cy="{y}.5" r=".4" fill="{color}"/>'
            for color, carts in zip(("white", "orange"), self.carts, strict=True)
            for x, y, _ in carts
        )
        return f'<svg viewBox="0 0 {SIZE} {SIZE}">{"".join(cells)}{"".join(carts)}</svg>'
