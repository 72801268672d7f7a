"""house:queen gives each bee the job that brings the most honey for each step."""

from typing import Any
from weakref import WeakKeyDictionary

from hegemon_kit import Decision, run

Cell = tuple[int, int]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0), "": (0, 0)}
MAX_LOAD, ROUNDS_TO_REPAY_A_BEE = 3, 25


def cell_of(thing: dict[str, int]) -> Cell:
    return thing["x"], thing["y"]


def count_near(cell: Cell, others: list[Cell], steps: int) -> int:
    return sum(abs(cell[0] - x) + abs(cell[1] - y) <= steps for x, y in others)


class Queen:
    def __init__(self, rows: list[str]) -> None:
        cells = ((x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != "#")
        self.last_seen = dict.fromkeys(cells, -20)
        self.nectar: dict[Cell, float] = {}
        self.distances: dict[Cell, dict[Cell, int]] = {}

    def steps_from(self, x: int, y: int) -> dict[str, Cell]:
        cells = {step: (x + dx, y + dy) for step, (dx, dy) in STEPS.items()}
        return {step: cell for step, cell in cells.items() if cell in self.last_seen}

    def distances_to(self, goal: Cell) -> dict[Cell, int]:
        if goal not in self.distances:
            found = self.distances[goal] = {goal: 0}
            queue = [goal]
            for cell in queue:
                for near in self.steps_from(*cell).values():
                    if near not in found:
                        found[near] = found[cell] + 1
                        queue.append(near)
        return self.distances[goal]

    def remember(self, view: dict[str, Any]) -> None:
        for x, y in self.last_seen:
            if view["map"][y][x] == ".":
                self.last_seen[x, y] = view["round"]
        # Somebody else may have emptied a flower that is out of sight.
        unseen = (cell for cell in self.nectar if self.last_seen[cell] < view["round"])
        self.nectar = {cell: self.nectar[cell] * 0.95 for cell in unseen}
        self.nectar |= {cell_of(flower): flower["nectar"] for flower in view["flowers"]}

    def prizes(self, view: dict[str, Any], seat: int) -> dict[Cell, float]:
        """The honey to hope for: in the fog, on flowers, and in hives."""
        lookouts = [(x, y) for x, y in self.last_seen if x % 3 == y % 3 == 1]
        prizes = {cell: min(view["round"] - self.last_seen[cell], 20) / 12 for cell in lookouts}
        for other, hive in enumerate(view["hives"]):
            if other != seat:
                prizes[cell_of(hive)] = min(view["scores"][other], 9)
        return prizes | self.nectar

    def choose(self, decision: Decision) -> dict[str, Any]:
        view, left = decision.view, decision.rules["rounds"] - decision.view["round"]
        self.remember(view)
        home = cell_of(view["hives"][decision.seat])
        to_home, prizes = self.distances_to(home), self.prizes(view, decision.seat)
        enemies = [cell_of(enemy) for enemy in view["enemies"]]
        hives = [cell_of(hive) for hive in view["hives"] if cell_of(hive) != home]
        friends = {bee["id"]: cell_of(bee) for bee in view["bees"]}
        moves = {}
        for bee in sorted(view["bees"], key=lambda bee: -bee["load"]):
            here, room = friends.pop(bee["id"]), MAX_LOAD - bee["load"]
            rates = {home: bee["load"] / (to_home[here] + 2)}
            for cell, prize in prizes.items():
                way = self.distances_to(cell)[here]
                if way and way + to_home[cell] <= left:
                    rates[cell] = (bee["load"] + min(prize, room)) / (way + to_home[cell] + 2)
            goal = max(rates, key=rates.__getitem__) if room else home
            prizes[goal] = max(prizes.get(goal, 0) - room, 0)

            costs = {}
            for step, cell in self.steps_from(*here).items():
                danger = count_near(cell, enemies, 2) + count_near(cell, hives, 1)
                support = 1 + count_near(cell, [home, *friends.values()], 1)
                luck = decision.random.random()
                costs[step] = self.distances_to(goal)[cell] + 3 * max(danger - support, 0) + luck
            step = min(costs, key=costs.__getitem__)
            friends[bee["id"]] = self.steps_from(*here)[step]
            if step:
                moves[bee["id"]] = step
        return {"moves": moves, "hatch": view["can_hatch"] and left > ROUNDS_TO_REPAY_A_BEE}


queens = WeakKeyDictionary[Decision, Queen]()  # `play_game` plays many games in one process


def choose(decision: Decision) -> dict[str, Any]:
    if decision not in queens:
        queens[decision] = Queen(decision.view["map"])
    return queens[decision].choose(decision)


if __name__ == "__main__":
    run(choose)
