"""house:forager is the anchor of the ratings, so its play must never change."""

from typing import Any

from hegemon_kit import Decision, run

STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
MAX_BEES = 6


def first_step(rows: list[str], start: tuple[int, int], goals: set[tuple[int, int]]) -> str | None:
    """Of the shortest way to any goal."""
    queue: list[tuple[tuple[int, int], str | None]] = [(start, None)]
    reached = {start}
    for (x, y), first in queue:
        if first and (x, y) in goals:
            return first
        for step, (dx, dy) in STEPS.items():
            cell = (x + dx, y + dy)
            is_open = 0 <= min(cell) <= max(cell) < len(rows) and rows[y + dy][x + dx] != "#"
            if is_open and cell not in reached:
                reached.add(cell)
                queue.append((cell, first or step))
    return None


def choose(decision: Decision) -> dict[str, Any]:
    view, moves = decision.view, {}
    for bee in view["bees"]:
        places = [view["hives"][decision.seat]] if bee["load"] else view["flowers"]
        goals = {(place["x"], place["y"]) for place in places}
        step = goals and first_step(view["map"], (bee["x"], bee["y"]), goals)
        moves[bee["id"]] = step or decision.random.choice("NESW")
    return {"moves": moves, "hatch": view["can_hatch"] and len(view["bees"]) < MAX_BEES}


if __name__ == "__main__":
    run(choose)
