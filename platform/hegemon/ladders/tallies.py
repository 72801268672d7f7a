"""An entry's counts beyond its rating, kept as running totals so that no page reads every game.

A key is a path. For each way to split the games (by seat, by ending) there is a count of games
and a sum of scores: "seat/0/games", "seat/0/score", "ending/deck/games". "forfeit/timeout" counts
games, "time/moves" and "time/ms" add up, and "habit/…" are the game's own, from `Game.habits`.
"""

from collections.abc import Mapping

from hegemon.matches.models import Seat


def of_seat(seat: Seat) -> Mapping[str, float]:
    counts = {f"habit/{name}": count for name, count in seat.habits.items()}
    for split in (f"seat/{seat.number}", f"ending/{seat.game.ending}"):
        counts |= {f"{split}/games": 1, f"{split}/score": seat.score}
    if seat.forfeit:
        counts[f"forfeit/{seat.forfeit}"] = 1
    return counts | {"time/moves": seat.moves, "time/ms": seat.ms}
