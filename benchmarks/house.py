"""Each house bot among copies of the one below it, on paired deals and the default clock.

python -m benchmarks.house [--games 400] [--players 2 3 4] [--jobs N]
"""

import argparse
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from arena import contestants
from arena.cores import available_cores
from arena.house import PREFIX, house_bots
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.reports.scoreboard import Scoreboard
from arena.series import LocalSeries
from hegemon_kit.sides import rivals
from sandbox.choice import open_sandbox
from sandbox.options import Options

from .ratios import print_head, row

SEED = 1
TARGETS = {2: 0.65, 3: 0.5, 4: 0.5}


def contest(series: LocalSeries, table: Sequence[Contestant], games: int) -> str:
    players = len(table)
    board, thinking = Scoreboard(table, Conditions(), rivals(players)), []
    whole_deals = games + -games % players
    for played in series.play(islice(board.fixtures(SEED), whole_deals)):
        board.add(played)
        seat = -played.number % players
        thinking.append(
            sum(move.ms or 0 for move in played.record.replay.moves if move.seat == seat)
        )
    score, low, high = board.tally(0).score
    return row(
        players,
        table[0].name,
        table[1].name,
        board.games,
        f"{score:.1%}{'' if score >= TARGETS[players] else ', missed'}",
        f"{low:.0%} to {high:.0%}",
        sum(reasons.total() for reasons in board.forfeits),
        f"{fmean(thinking):.0f} ms",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--players", type=int, nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--jobs", type=int, default=available_cores())
    asked, options = parser.parse_args(), Options.from_environment()
    print_head(
        "Players", "Bot", "Against", "Games", "Score", "95% interval", "Forfeits", "Its time a game"
    )
    with open_sandbox("local", options) as sandbox:
        series = LocalSeries(sandbox, options, asked.jobs)
        bots = [contestants.load(sandbox, PREFIX + name, "civ") for name in house_bots("civ")]
        for players in asked.players:
            for below, bot in pairwise(bots):
                print(contest(series, [bot, *[below] * (players - 1)], asked.games), flush=True)


if __name__ == "__main__":
    main()
