"""Fuzz the replay reader with atheris: `python -m tests.fuzz.replays -max_total_time=180`."""

import atheris

from .driver import fuzz

with atheris.instrument_imports(include=["arena", "engine"]):
    import arena.replays.files  # noqa: F401

from tests.arena.replay_promises import SEEDS, check

if __name__ == "__main__":
    fuzz(check, SEEDS)
