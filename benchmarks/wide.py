"""Each command at a usual size, and at ten times it: `python -m benchmarks.wide [NAME ...]`.

It gives the processor time and the peak memory of the command's own process. Growth near 10 is
linear, and less means that starting takes most of the time.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

from hegemon_kit.games import BUNDLED

from .ratios import print_head, row

ARMIES = Path(__file__).with_name("big_games") / "armies"
FOLDER = f"{BUNDLED}/connect_four"
Command = list[object]


def hegemon(*words: object) -> tuple[float, float]:
    """Its seconds and its MiB."""
    command = [sys.executable, "-m", "hegemon", *map(str, words)]
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        errors.seek(0)
        assert status == 0, errors.read().decode()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def replays(folder: Path, count: int, game: str = "civ") -> list[Path]:
    """Copies of ten games."""
    hegemon("play", *["house:random"] * 2, "--game", game, "--games", 10, "--replays", folder)
    for number in range(10, count):
        shutil.copy(folder / f"{number % 10 + 1:04}.json", folder / f"{number + 1:04}.json")
    return sorted(folder.glob("*.json"))


def big_game(folder: Path, size: int) -> Command:
    terms = "--game", ARMIES, "--option", f"rounds={200 * size}", "--games", 1
    return ["play", *["house:random"] * 8, *terms, "--replays", folder]


def big_replay(command: str, *more: object) -> Callable[[Path, int], Command]:
    def prepared(folder: Path, size: int) -> Command:
        hegemon(*big_game(folder, size))
        return [command, folder / "0001.json", "--game", ARMIES, *more]

    return prepared


def entries(folder: Path, size: int) -> Command:
    """Modules of Python's own library."""
    found = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    fit = (path for path in found if 4000 < path.stat().st_size < 30_000)
    for number, path in zip(range(100 * size), fit, strict=False):
        shutil.copy(path, folder / f"entry{number}.py")
    return ["similar", folder, "--code-only", "--json"]


CASES: dict[str, tuple[str, Callable[[Path, int], Command]]] = {
    "verify": ("200 replays", lambda at, size: ["verify", *replays(at, 200 * size)]),
    "verify a folder game": (
        "200 replays",
        lambda at, size: ["verify", *replays(at, 200 * size, FOLDER), "--game", FOLDER],
    ),
    "dataset": (
        "100 replays",
        lambda at, size: ["dataset", *replays(at, 100 * size), "--out", at / "rows.npz"],
    ),
    "similar": ("100 entries", entries),
    "play a big game": ("200 rounds of 2,400 orders", big_game),
    "verify a big game": ("the same", big_replay("verify")),
    "show a big game": ("the same", big_replay("show")),
}


def main(names: list[str]) -> None:
    print_head("Command", "Usual size", "Seconds", "At ten times", "MiB", "At ten times")
    for name in names or CASES:
        usual, prepare = CASES[name]
        figures = []
        for size in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                figures.append(hegemon(*prepare(Path(folder), size)))
        seconds, mebibytes = zip(*figures, strict=True)
        cells = *(f"{one:.1f}" for one in seconds), *(f"{one:.0f}" for one in mebibytes)
        print(row(name, usual, *cells), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
