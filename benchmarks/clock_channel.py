"""What the clock can carry from one game to the next: `python -m benchmarks.clock_channel`.

In each game a bot picks a random moment in a cycle of CYCLE_MS, and holds its first move until
then. In its next game it logs when it started. The difference is constant but for noise, and the
noise sets how many moments can be told apart. Each figure is for the narrowest range that holds
a share of the differences. For a bot that spends its whole clock, it is scaled up from the cycle.
"""

import math
import re
import tempfile
from pathlib import Path

from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox
from sandbox.options import Options

GAMES = 200
CYCLE_MS = 100
BOT = f"""\
import json, random, sys, time
started, chosen = time.time() * 1000, random.uniform(0, {CYCLE_MS})
print("started", started % {CYCLE_MS}, "chose", chosen, file=sys.stderr)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{{"ready":true}}')
    elif message["type"] == "decide":
        time.sleep((chosen - time.time() * 1000) % {CYCLE_MS} / 1000)
        print('{{"id":-1,"action":0}}')  # A forfeit ends the game at once, with the least noise.
"""


def differences_ms(sandbox: Sandbox, folder: Path) -> list[float]:
    (folder / "main.py").write_text(BOT)
    seats = [contestants.load(sandbox, folder / "main.py", game="connect_four")] * 2
    differences, chosen = [], None
    for _ in range(GAMES + 1):
        record = play_game(sandbox, Fixture(seats, Deal.fresh(), Conditions("connect_four")))
        (sender,) = record.faults
        log = "".join(passage.text for passage in record.logs[sender])
        started, next_chosen = map(float, re.findall(r"(?:started|chose) (\S+)", log))
        if chosen is not None:
            differences.append((started - chosen) % CYCLE_MS)
        chosen = next_chosen
    return differences


def noise_ms(differences: list[float], share: float) -> float:
    twice_round = sorted([*differences, *(one + CYCLE_MS for one in differences)])
    return min(twice_round[at + int(GAMES * share)] - twice_round[at] for at in range(GAMES))


if __name__ == "__main__":
    whole_clock = Clock().move_ms + Clock().bank_ms
    for kind in ("docker", "local"):
        with (
            open_sandbox(kind, Options.from_environment()) as opened,
            tempfile.TemporaryDirectory() as workshop,
        ):
            found = differences_ms(opened, Path(workshop))
        for share in (0.9, 0.5):
            noise = noise_ms(found, share)
            print(
                f"{kind}, {share:.0%} of games: within {noise:.1f} ms, so "
                f"{math.log2(CYCLE_MS / noise):.1f} bits in {CYCLE_MS} ms, "
                f"and {math.log2(whole_clock / noise):.1f} in {whole_clock} ms"
            )
