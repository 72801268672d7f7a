"""Each misbehaving bot in tests/zoo gets the verdict that it names, and harms nobody else."""

import os
import re
import shutil
from pathlib import Path

import psutil
import pytest

from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock
from sandbox.options import Options
from tests.sandbox.back_ends import DOCKER, LANDLOCK_LATER, TUNNEL, open_back_end

ZOO = Path(__file__).parents[2] / "zoo"
ANIMALS = sorted(path.stem for path in ZOO.glob("*.py") if path.stem != "keeper")
DEAL = Deal.from_seed(1, 0)
PATIENT = Conditions(clock=Clock(move_ms=5000, bank_ms=25_000))
HASTY = Conditions(clock=Clock(move_ms=100, bank_ms=150))
NEEDS_CONFINEMENT = {"signals_its_parent", "leaves_a_detached_child"}
NEEDS_LINUX = {"starts_too_many_processes", "starts_too_many_threads"}


@pytest.fixture(scope="module", params=["best local", LANDLOCK_LATER, DOCKER, TUNNEL])
def sandbox(request):
    with open_back_end(request.param, Options.from_environment()) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def opponent(sandbox):
    return contestants.load(sandbox, "house:greedy", "civ")


class FirstTry:
    """Fails the test where the referee would quietly play the game again."""

    def __init__(self, sandbox):
        self.sandbox, self.starts = sandbox, 0

    def start(self, program, limits):
        self.starts += 1
        assert self.starts <= 2, "the bot had its game played again"
        return self.sandbox.start(program, limits)


@pytest.mark.parametrize("animal", ANIMALS)
def test_it_gets_its_verdict_and_the_next_game_is_clean(sandbox, opponent, animal, tmp_path):
    if animal in NEEDS_CONFINEMENT and not sandbox.confined:
        pytest.skip(sandbox.explanation)
    if animal in NEEDS_LINUX and not psutil.LINUX:
        pytest.skip("only on Linux does the local back end count processes and threads")
    daemon = f"left-by-the-zoo-{os.getpid()}"  # Another test process may run the same bot.
    source = (ZOO / f"{animal}.py").read_text().replace("left-by-the-zoo", daemon)
    (tmp_path / "main.py").write_text(source)
    shutil.copy(ZOO / "keeper.py", tmp_path)
    verdict = re.search(r"^Verdict: (\w+)$", source, re.MULTILINE)[1]
    seats = [contestants.load(sandbox, tmp_path, "civ"), opponent]

    fixture = Fixture(seats, DEAL, HASTY if verdict == "timeout" else PATIENT)
    record = play_game(FirstTry(sandbox), fixture)
    record.replay.verify()
    verdicts = {seat: fault.reason.value for seat, fault in record.faults.items()}
    assert verdicts == ({} if verdict == "none" else {0: verdict})
    assert sum(len(text) for _, text in record.logs[0]) < 300_000
    assert not any(
        (found.info["cmdline"] or [""])[0] == daemon for found in psutil.process_iter(["cmdline"])
    )

    assert play_game(FirstTry(sandbox), Fixture([opponent] * 2, DEAL, PATIENT)).faults == {}
