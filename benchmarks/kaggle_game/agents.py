"""Quick agents in Kaggle's form. They use no chance, so both runners get the same moves."""

from typing import Any

STEPS = {"NORTH": (-1, 0), "EAST": (0, 1), "SOUTH": (1, 0), "WEST": (0, -1)}


def scramble(*numbers: int) -> int:
    return hash(numbers) >> 8


def connectx(obs: Any, config: Any) -> int:
    free = [column for column in range(config.columns) if not obs.board[column]]
    return free[scramble(config.variety, *obs.board) % len(free)]


def hungry_geese(obs: Any, config: Any) -> str:
    """Towards food, by a free cell. It keeps to two ways, so it never turns back."""
    row, column = divmod(obs.geese[obs.index][0], config.columns)
    taken = {cell for goose in obs.geese for cell in goose}

    def cost(way: str) -> tuple[bool, int]:
        y, x = (row + STEPS[way][0]) % config.rows, (column + STEPS[way][1]) % config.columns
        far = min(
            (food // config.columns - y) % config.rows + (food - x) % config.columns
            for food in obs.food
        )
        return y * config.columns + x in taken, far

    return min(("EAST", "SOUTH"), key=cost)


def halite(obs: Any, config: Any) -> dict[str, str]:
    """One shipyard, and ships that mine or wander."""
    money, yards, ships = obs.players[obs.player]
    if not yards:
        return {min(ships): "CONVERT"} if ships and money >= config.convertCost else {}
    orders = {
        ship: list(STEPS)[scramble(obs.step, cell) % 4]
        for ship, (cell, _) in ships.items()
        if obs.halite[cell] < 100
    }
    if len(ships) < 3 and money >= config.spawnCost:
        orders[min(yards)] = "SPAWN"
    return orders
