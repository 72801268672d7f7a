"""Whether reviews are honest: their chances come true, and worse play gets a larger loss.

python -m benchmarks.reviews [--game civ] [--players 2] [--games 200] [--mixed-games 30] [--fit]
    [--planted-games 30] [--against-search]

A planted blunder is one random move in a game of good players, in place of the player's own. Some
such moves do no harm, so no judge should mark them all. Go is played on 9 by 9.

No player runs in a sandbox here. With --fit, it finds the weights of CIV's chart on other deals.

Every position counts once for each seat. Positions of one game share its result, and the intervals
allow for that. A game is open while the seat's chance is above 25%: after that, no move loses much.
"""

import argparse
import runpy
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import product
from math import log, sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any

import chess
import chess.engine

from arena.deals import Deal
from arena.players.player import Conditions
from arena.replays.recording import Recording
from arena.replays.replay import Replay
from arena.reviews.judging import COSTLY, GameReview, review
from arena.reviews.search import SearchJudge
from engine.civ.bots.master.master_bot.player import HURRIED_EFFORT, Master
from engine.civ.review.judge import Judge, chances
from hegemon_kit import Decision
from hegemon_kit.games import find_game
from hegemon_kit.values import as_json

from .ratios import print_head, row

Choose = Callable[[Decision], Any]
RANDOM_SHARES = (0, 0.1, 0.25, 0.5, 1)
_BANDS = 10
_FIRST_FITTING_SEED = 10**6
_RANDOM_OPENING_MOVES = 2  # or a game with no chance would always be the same
_PLANTED_MOVES = range(4, 20)
_OPTIONS = {"openspiel:go": {"board_size": 9}}
_PLAYERS_NODES = 1000
_running = ExitStack()


def _program(name: str) -> str:
    return shutil.which(name) or f"/usr/games/{name}"


@cache
def _stockfish() -> Choose:
    """With a tenth of the judge's effort."""
    engine = _running.enter_context(chess.engine.SimpleEngine.popen_uci(_program("stockfish")))

    def choose(decision: Decision) -> Any:
        game, limit = decision.sample(), chess.engine.Limit(nodes=_PLAYERS_NODES)
        move = str(engine.play(chess.Board(str(game.state)), limit).move)
        return next(one for one, name in game.choices(decision.seat).items() if name == move)

    return choose


def _gnugo(decision: Decision) -> Any:
    """At another level than the judge, and with another seed."""
    state = decision.state
    moves = [state.action_to_string(one["seat"], one["action"]) for one in decision.events]
    commands = [f"boardsize 9\nkomi {decision.rules['komi']}", *(f"play {move}" for move in moves)]
    said = subprocess.run(
        [
            _program("gnugo"),
            "--mode=gtp",
            "--chinese-rules",
            "--capture-all-dead",
            "--level=1",
            "--never-resign",
            "--seed=2",
        ],
        input="\n".join([*commands, f"genmove {'BW'[decision.seat]}\n"]),
        capture_output=True,
        text=True,
        check=True,
    )
    names = [name.split()[1].lower() for name in decision.view["names"]]
    point = said.stdout.split()[-1].lower()
    return decision.legal[names.index(point if point in names else "pass")]


def _strongest_house_bot(game: str) -> Choose:
    rules = find_game(game)
    source = Path(rules.folder or "", "bots", f"{[*rules.house_bots][-1]}.py")
    choose: Choose = runpy.run_path(str(source))["choose"]
    return choose


def good_player(game: str) -> Choose:
    if game in ("openspiel:chess", "openspiel:go"):
        return _stockfish() if game == "openspiel:chess" else _gnugo
    return Master(HURRIED_EFFORT).choose if game == "civ" else _strongest_house_bot(game)


def play(
    game: str, random_shares: Sequence[float], seed: int, planted: int | None = None
) -> Replay:
    """Each seat makes that share of its moves at random. Move number `planted` is a blunder."""
    players, random = len(random_shares), Random(seed)
    bots = [good_player(game) for _ in range(players)]
    recording = Recording.new(
        ["bot"] * players, Conditions(game, options=_OPTIONS.get(game, {})), Deal.from_seed(seed, 0)
    )
    greetings = (recording.greeting(seat) | {"bot_seed": seed} for seat in range(players))
    decisions = [Decision(greeting, find_game(game)) for greeting in greetings]
    opening = 0 if recording.game.has_used_chance() else _RANDOM_OPENING_MOVES
    while waiting := recording.waiting():
        decision = decisions[seat := waiting[0]]
        decision.update(as_json(recording.question(seat)) | {"bank_ms": 10**6})
        if random.random() < random_shares[seat] or len(recording.moves) < opening:
            recording.answer(seat, random.choice(decision.legal))
            bots[seat] = good_player(game)  # with no plan, as that is now spoiled
        elif len(recording.moves) == planted:
            own, bots[seat] = bots[seat](decision), good_player(game)
            recording.answer(
                seat, random.choice([one for one in decision.legal if one != own] or [own])
            )
        else:
            recording.answer(seat, bots[seat](decision))
    return recording.replay


def timed_review(replay: Replay, seconds: list[float], by_search: bool = False) -> GameReview:
    started = time.process_time()
    found = review(replay, judge=SearchJudge(len(replay.players)) if by_search else None)
    seconds.append(time.process_time() - started)
    return found


def print_calibration(reviews: Sequence[GameReview]) -> None:
    print_head("Chance given", "Positions", "Games", "Mean given", "Won", "95% interval")
    for band in range(_BANDS):
        by_game = [
            [
                (chance, found.chances[-1][seat])
                for position in found.chances[1:-1]
                for seat, chance in enumerate(position)
                if min(int(chance * _BANDS), _BANDS - 1) == band
            ]
            for found in reviews
        ]
        if not (pairs := [pair for game in by_game for pair in game]):
            continue
        given, won = map(fmean, zip(*pairs, strict=True))
        # Positions of one game share its result, so the error is summed by game.
        error = sqrt(sum(sum(win - won for _, win in game) ** 2 for game in by_game)) / len(pairs)
        span = f"{band / _BANDS:.0%} to {(band + 1) / _BANDS:.0%}"
        interval = f"±{1.96 * error:.0%}"
        print(
            row(span, len(pairs), sum(map(bool, by_game)), f"{given:.0%}", f"{won:.0%}", interval)
        )


def print_losses(game: str, players: int, games: int, seconds: list[float]) -> None:
    print_head(
        "Random moves", "Games", "Loss in 100 moves", "Of an open game", "95% interval", "Won"
    )
    for share in RANDOM_SHARES:
        losses, while_open, wins = [], [], []
        for seed in range(games):
            seat = seed % players
            shares = [share if other == seat else 0 for other in range(players)]
            found = timed_review(play(game, shares, seed), seconds)
            own = [move for move in found.moves if move.seat == seat]
            losses.append(100 * fmean(move.loss for move in own))
            # In a game that is lost already, no move can lose much.
            early = [move for move in own if found.chances[move.move][seat] > 0.5 / players]
            while_open.append(100 * fmean([move.loss for move in early] or [0]))
            wins.append(found.chances[-1][seat])
        interval = f"±{1.96 * stdev(while_open) / sqrt(games):.2f}"
        means = f"{fmean(losses):.2f}", f"{fmean(while_open):.2f}"
        print(row(f"{share:.0%}", games, *means, interval, f"{fmean(wins):.0%}"), flush=True)


def print_planted(game: str, players: int, games: int, against_search: bool) -> None:
    places = [Random(seed).choice(_PLANTED_MOVES) for seed in range(games)]
    played = [(play(game, [0] * players, seed, place), place) for seed, place in enumerate(places)]
    played = [(replay, place) for replay, place in played if place < len(replay.moves)]
    print_head("Judge", "Planted moves marked", "Other moves marked", "Seconds of our own CPU")
    for by_search in (False, True)[: 1 + against_search]:
        planted, others, seconds = list[bool](), list[bool](), list[float]()
        for replay, place in played:
            found = timed_review(replay, seconds, by_search)
            for move in found.moves:
                if move.move >= _RANDOM_OPENING_MOVES:
                    (planted if move.move == place else others).append(move.loss >= COSTLY)
        marked = (f"{sum(each)} of {len(each)}" for each in (planted, others))
        print(row("Search" if by_search else "Usual", *marked, f"{fmean(seconds):.1f}"), flush=True)


class RecordingJudge(Judge):
    def __init__(self, players: int) -> None:
        super().__init__(players)
        self.history: list[tuple[list[float], int]] = []

    def assess(self, decision: Decision, action: str) -> dict[str, Any] | None:
        found = super().assess(decision, action)
        self.history.append(([*self.opinions], decision.seat))
        return found


def fit(players: int, games: int) -> tuple[float, float]:
    seen, steps = [], [step / 10 for step in range(16)]
    for seed in range(_FIRST_FITTING_SEED, _FIRST_FITTING_SEED + games):
        replay, judge = play("civ", [0] * players, seed), RecordingJudge(players)
        review(replay, judge=judge)
        seen += [(*each, replay.result["ranks"].index(1)) for each in judge.history[::5]]
    return max(
        product(steps, steps),
        key=lambda weights: sum(log(chances(one, mover, weights)[won]) for one, mover, won in seen),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="civ")
    parser.add_argument("--players", type=int)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--mixed-games", type=int, default=30)
    parser.add_argument("--planted-games", type=int, default=30)
    parser.add_argument("--against-search", action="store_true")
    parser.add_argument("--fit", action="store_true")
    asked = parser.parse_args()
    asked.players = asked.players or min(find_game(asked.game).table_sizes)
    if asked.fit:
        print(asked.players, fit(asked.players, asked.games))
        return
    if asked.planted_games:
        print_planted(asked.game, asked.players, asked.planted_games, asked.against_search)
    if not asked.games:
        return
    seconds: list[float] = []
    replays = (play(asked.game, [0] * asked.players, seed) for seed in range(asked.games))
    reviews = [timed_review(replay, seconds) for replay in replays]
    if not reviews[0].chances:
        parser.error("this game's judge gives no chances to test; give --games 0")
    print_calibration(reviews)
    cut_short = sum(len(found.moves) < len(found.chances) - 1 for found in reviews)
    print(f"Moves were left unjudged in {cut_short} of these games.")
    if asked.mixed_games:
        print_losses(asked.game, asked.players, asked.mixed_games, seconds)
    print(
        f"A review took {fmean(seconds):.1f} s of CPU on average, and at most {max(seconds):.1f} s."
    )


if __name__ == "__main__":
    with _running:
        main()
