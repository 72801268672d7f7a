"""Fuzz the reply parser with atheris: `python -m tests.fuzz.replies -max_total_time=180`."""

import atheris

from .driver import fuzz

with atheris.instrument_imports(include=["arena"]):
    import arena.players.protocol  # noqa: F401

from tests.arena.reply_promises import SEEDS, check

if __name__ == "__main__":
    fuzz(check, SEEDS)
