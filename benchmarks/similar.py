"""`hegemon similar` on disguised copies and on unrelated programs: hits, false alarms and time.

python -m benchmarks.similar

The class of 300 has 20 unchanged starters, 50 copies, and 230 starters that each add a module of
Python's own library. Each disguise includes those before it. The class that is compared by play is
one connect four program with 30 sets of random weights, 15 copies and 5 unchanged starters.
"""

import json
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from arena import house
from arena.similarity.pairs import CODE_ALARM, PLAY_ALARM
from arena.starters import starter_files
from hegemon_kit.games import GAMES

from .disguises import DISGUISES, disguised
from .ratios import print_head, row

ENTRIES, UNCHANGED, COPIED = 300, 20, 10
# One program, whose settings make different players. Only its play is measured.
PLAYER = """\
from hegemon_kit import run

def choose(decision):
    game = decision.sample()
    def after(game, column):
        game = game.copy()
        game.apply(column)
        return game
    def merit(column):
        mine = after(game, column)
        if mine.result is not None:
            return 1000
        loses = {careful} and any(after(mine, reply).result for reply in mine.legal())
        height = sum(row[column] != board[0][column] for row in board)
        return -100 * loses + {liking}[column] + {stacking} * height + {noise} * dice.random()
    board, dice = decision.view["board"], decision.random
    return max(decision.legal, key=merit)

run(choose)
"""


def similar(bots: Mapping[str, Mapping[str, str]], *flags: str) -> tuple[list[Any], float]:
    with tempfile.TemporaryDirectory() as folder:
        for name, files in bots.items():
            Path(folder, name).mkdir()
            for path, text in files.items():
                Path(folder, name, path).write_text(text, encoding="utf-8")
        started = time.monotonic()
        command = [sys.executable, "-m", "hegemon", "similar", folder, "--json", *flags]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return json.loads(output)["pairs"], time.monotonic() - started


def report(label: str, pairs: list[Any], measure: str, alarm: float) -> None:
    """Names are ORIGINAL or ORIGINAL+DISGUISE."""
    groups: dict[str, list[float]] = {}
    for pair in pairs:
        (a, _, first), (b, _, second) = (pair[side].partition("+") for side in "ab")
        if a != b:
            groups.setdefault("Not copies", []).append(pair[measure])
            if pair[measure] >= alarm:
                print(f"False alarm: {pair}", file=sys.stderr)
        elif not (first and second):
            groups.setdefault(first or second, []).append(pair[measure])
    for kind, scores in sorted(groups.items(), key=lambda group: -min(group[1])):
        flagged = f"{sum(score >= alarm for score in scores):,} of {len(scores):,}"
        print(row(label, kind, flagged, f"{min(scores):.0%} to {max(scores):.0%}"), flush=True)


def with_copies(sources: Mapping[str, str], copied: int) -> dict[str, str]:
    chosen = random.Random(1).sample(sorted(sources), copied)
    copies = {
        f"{name}+{kind}": disguised(sources[name], steps)
        for name, (kind, steps) in product(chosen, DISGUISES.items())
    }
    return {**sources, **copies}


def a_large_class() -> None:
    library = Path(sysconfig.get_path("stdlib"))
    paths = (path for pattern in ("*.py", "*/*.py") for path in sorted(library.glob(pattern)))
    fit = [
        path
        for path in paths
        if 4000 < path.stat().st_size < 45_000
        and path.parent.name not in ("test", "encodings", "site-packages", "lib2to3")
        and path.read_bytes().count(b"def ") >= 5
    ]
    wanted = ENTRIES - UNCHANGED - COPIED * len(DISGUISES)
    sources = {
        f"{path.parent.name}.{path.stem}": path.read_text(encoding="utf-8")
        for path in random.Random(1).sample(fit, wanted)
    }
    starter = {"main.py": starter_files("python", "civ")["main.py"].decode()}
    bots = {name: starter | {"own.py": text} for name, text in with_copies(sources, COPIED).items()}
    pairs, seconds = similar(
        bots | {f"starter {n}": starter for n in range(UNCHANGED)}, "--code-only"
    )
    report("Code: a class of 300", pairs, "code", CODE_ALARM)
    lines = sum(text.count("\n") for files in bots.values() for text in files.values())
    print(f"{ENTRIES} entries of {lines:,} lines took {seconds:.0f} s.", file=sys.stderr)


def real_bots() -> None:
    sources: dict[str, str] = {}
    for game in GAMES:
        for name, bot in house.house_bots(game).items():
            files = sorted(bot.source.rglob("*.py")) if bot.source.is_dir() else [bot.source]
            text = "\n".join(path.read_text(encoding="utf-8") for path in files)
            if text not in sources.values():
                sources[f"{game} {name}"] = text
    bots = {name: {"main.py": text} for name, text in with_copies(sources, len(sources)).items()}
    report("Code: the house bots", similar(bots, "--code-only")[0], "code", CODE_ALARM)


def players() -> None:
    chance, bots = random.Random(1), {}
    for number in range(30):
        noise = 3 * (number % 3 == 0)
        liking = [round(chance.gauss(-abs(column - 3), 1.5), 2) for column in range(7)]
        settings = {"careful": number % 2, "stacking": chance.uniform(-2, 2), "noise": noise}
        bots[str(number)] = source = {"main.py": PLAYER.format(liking=liking, **settings)}
        if number < 15:
            bots[f"{number}+A copy{' that rolls dice' if noise else ''}"] = source
    starter = {"main.py": starter_files("python", "connect_four")["main.py"].decode()}
    bots |= {f"starter {n}": starter for n in range(5)}
    pairs, _ = similar(bots, "--game", "connect_four", "--sandbox", "local")
    report("Play: connect four", pairs, "play", PLAY_ALARM)


if __name__ == "__main__":
    print_head("Measure", "Pairs", "Flagged", "Scores")
    a_large_class()
    real_bots()
    players()
