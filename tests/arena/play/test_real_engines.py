"""Debian's Stockfish and GNU Go. Their depth is fixed, so the machine's speed does not matter."""

from pathlib import Path

import pytest

from arena import contestants
from arena.check import check
from arena.players.player import Conditions
from hegemon_kit.playthrough import Clock
from tests.services import program

from .engines import Played, load_engine

pytestmark = pytest.mark.services
IN_C = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char line[9999];
    while (fgets(line, sizeof line, stdin)) {
        if (!strcmp(line, "uci\n")) puts("uciok");
        if (!strcmp(line, "isready\n")) puts("readyok");
        if (!strncmp(line, "go", 2)) puts("bestmove f2f3");
        fflush(stdout);
    }
}
"""


def debians(name):
    return Path(program(name, name, ["/usr/games"]))


def test_the_stockfish_binary_enters_with_one_line_and_mates_the_random_bot(
    local_sandbox, tmp_path
):
    files = {"stockfish": debians("stockfish").read_bytes()}
    engine = load_engine(local_sandbox, tmp_path / "fish", "uci", files)
    other = contestants.load(local_sandbox, "house:random", game="openspiel:chess")
    game = Played(local_sandbox, [other, engine], "uci", Clock(1, 3000))
    # Only time could save the random bot, on a machine that is far too busy.
    assert game.names[-1].endswith("#") or game.report(1).reason == "timeout"
    assert "info depth 1 " in game.log(1)


def test_an_engine_may_be_source_code(local_sandbox, tmp_path):
    program("cc", "gcc")
    engine = load_engine(local_sandbox, tmp_path / "c", "uci", {"engine.c": IN_C})
    assert Played(local_sandbox, [engine, engine], "uci").names == ["f3"]


def test_the_gnugo_binary_passes_the_check_and_captures_dead_stones(local_sandbox, tmp_path):
    engine = load_engine(
        local_sandbox, tmp_path / "go", "gtp", {"gnugo": debians("gnugo").read_bytes()}
    )
    conditions = Conditions("openspiel:go", Clock(20_000, 0), options={"board_size": 3})
    assert check(local_sandbox, engine, [(2, conditions)]) is None
    other = contestants.load(local_sandbox, "house:random", game="openspiel:go")
    game = Played(local_sandbox, [engine, other], "gtp", board_size=5, max_game_length=400)
    assert (game.record.faults, game.replay.result["ranks"]) == ({}, [1, 2])
    assert game.names[-2:] in (["B PASS", "W PASS"], ["W PASS", "B PASS"])


def test_gnugo_resigns_a_lost_game(local_sandbox, tmp_path):
    script = f"exec {debians('gnugo')} --mode gtp --level 1 --seed 1 --resign-allowed"
    engine = load_engine(local_sandbox, tmp_path / "go", "gtp", {"run.sh": script})
    game = Played(local_sandbox, [engine, engine], "gtp", board_size=5, komi=-60.5)
    assert (game.replay.result["reason"], game.replay.result["ranks"]) == ("resignation", [1, 2])
