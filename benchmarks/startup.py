"""How long `hegemon` takes to answer, against a Python that does nothing.

Run it with `python -m benchmarks.startup`. The commands take turns, so that a busy machine slows
them alike. Each figure is a median.
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from .ratios import print_head

ROUNDS = 30
HEGEMON = str(Path(sys.executable).with_name("hegemon"))
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "hegemon --help": [HEGEMON, "--help"],
    "hegemon show --help": [HEGEMON, "show", "--help"],
    "hegemon play --help": [HEGEMON, "play", "--help"],
}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> tuple[float, float]:
    """Milliseconds by the wall clock, and on a processor."""
    wall, processor = time.perf_counter(), processor_seconds()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - wall) * 1000, (processor_seconds() - processor) * 1000


def main() -> None:
    rounds = [[measure(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
    medians = [
        [statistics.median(times) for times in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]
    print_head("Command", "Wall ms", "Processor ms", "Times bare Python's processor time")
    for name, (wall, processor) in zip(COMMANDS, medians, strict=True):
        print(f"| `{name}` | {wall:.0f} | {processor:.0f} | {processor / medians[0][1]:.1f} |")


if __name__ == "__main__":
    main()
