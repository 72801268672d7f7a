"""What the Python kit costs a bot: its import, and its samples.

python -m benchmarks.kit
"""

import compileall
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from arena.kit import add_kit
from hegemon_kit import Decision, play_game

STARTS = 41
GAMES = 20


def measure_imports() -> None:
    """In processor time, in turns, from compiled files as in the sandbox."""
    samples: dict[str, list[float]] = {
        statement: [] for statement in ("import json", "import json, random", "import hegemon_kit")
    }
    with tempfile.TemporaryDirectory() as folder:
        add_kit(Path(folder), "civ")
        compileall.compile_dir(folder, quiet=1)
        for _ in range(STARTS):
            for statement, times in samples.items():
                program = f"{statement}; import time; print(time.process_time())"
                output = subprocess.check_output([sys.executable, "-S", "-c", program], cwd=folder)
                times.append(1000 * float(output))
    plain = median(samples["import json"])
    for statement, times in samples.items():
        start = median(times)
        print(f"{statement:20} {start:4.1f} ms, {start - plain:+.1f} ms, {start / plain:.2f} times")


def measure_samples(players: int) -> None:
    first: list[float] = []
    later: list[float] = []

    def choose(decision: Decision) -> object:
        for times in (first, later):
            start = time.process_time()
            decision.sample()
            times.append(1e6 * (time.process_time() - start))
        return decision.random.choice(decision.legal)

    for seed in range(GAMES):
        play_game([choose] * players, seed)
    print(
        f"{players} players: a decision's first sample {mean(first):.0f} µs "
        f"(at worst {max(first) / 1000:.0f} ms), each further one {mean(later):.0f} µs"
    )


if __name__ == "__main__":
    measure_imports()
    for table_size in (2, 3, 4):
        measure_samples(table_size)
