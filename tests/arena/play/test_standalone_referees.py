"""Referees that start their bots themselves."""

import subprocess

import pytest

from arena import contestants
from arena.check import check
from arena.deals import Deal
from arena.game_tools.check import GameFlaw, check_game
from arena.players import protocol
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.reports.diagnosis import explain
from arena.rules import program
from arena.rules.standalone import exchange
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError
from sandbox.options import Options
from tests.platform.viewer.games import drawn
from tests.sandbox.back_ends import DOCKER, TUNNEL, open_back_end

# Each bot is told its seat, and then names a number in each of three rounds. It has no timers.
REFEREE = """\
import os, select, subprocess, sys, time
seed, *commands = sys.argv[1:]
assert 0 <= int(seed) < 2**31
pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
starts = [
    lambda command: subprocess.Popen(command, shell=True, **pipes),
    lambda command: subprocess.Popen([command], env={}, **pipes),
    lambda command: subprocess.Popen(command.split(), **pipes),
]
bots = [start(command) for start, command in zip(starts, commands)]
scores = [0] * len(bots)
for seat, bot in enumerate(bots):
    print(seat, file=bot.stdin)
for turn in range(3):
    print("round", turn, flush=True)
    for seat, bot in enumerate(bots):
        print(turn, file=bot.stdin)
        # ASKED
        scores[seat] += int(bot.stdout.readline())
        # ANSWERED
# END
print(*scores)
"""
BOT = "import sys, time\nseat = int(input())\nwhile True:\n    turn = int(input())\n    {}\n"
GOOD = BOT.format("print(seat + 1); print('thinking', file=sys.stderr)")


def failing(code):
    return BOT.format(f"print(9) if turn < 1 else exec({code!r})")


@pytest.fixture
def game(tmp_path):
    def game(arguments='["{seed}", "{bots}"]', code=REFEREE, file="referee.py", **changes):
        (folder := tmp_path / "sums").mkdir()
        for place, change in changes.items():
            code = code.replace(f"# {place.upper()}", change)
        (folder / file).write_text(code)
        (folder / "game.toml").write_text(
            f'name = "sums"\ntable_sizes = [1, 2, 3]\nreferee = "{file}"\narguments = {arguments}'
        )
        return str(folder)

    return game


@pytest.fixture
def played(local_sandbox, tmp_path):
    def played(game, *sources, sandbox=local_sandbox):
        seats = []
        for seat, code in enumerate(sources):
            (path := tmp_path / f"bot{seat}.py").write_text(code)
            seats.append(contestants.load(sandbox, path, game))
        fixture = Fixture(seats, Deal.from_seed(1, 0), Conditions(game, Clock(100, 0)))
        record = play_game(sandbox, fixture)
        stored = load_replay(dump_replay(record.replay))
        assert "tells Hegemon only the scores" in stored.caveat().text
        assert drawn(stored)["frames"]
        return fixture, record

    return played


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(program, "STEP_SECONDS", 1.5)
    monkeypatch.setattr(exchange, "REACTION_SECONDS", 0.7)
    monkeypatch.setattr(exchange, "MAX_MIB", 1)
    monkeypatch.setattr(protocol, "MAX_GAME_BYTES", 2**20)


@pytest.mark.parametrize("back_end", ["bubblewrap", "landlock", "none", DOCKER, TUNNEL])
def test_a_command_works_however_it_is_run_and_start_up_is_not_timed(played, game, back_end):
    timed = game(asked="assert select.select([bot.stdout], [], [], 0.25)[0]")
    with open_back_end(back_end, Options.from_environment()) as sandbox:
        _, record = played(timed, GOOD, GOOD, GOOD, sandbox=sandbox)
    assert (record.replay.result["scores"], record.faults) == ([3, 6, 9], {})
    assert record.logs[1][0].text.startswith("thinking\n" * 3)


def test_a_referee_in_c_gives_a_lone_bot_all_its_input_at_once(played, game):
    code = """#include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
        char line[999];
        snprintf(line, sizeof line, "seq 100000 | %s", words[1] + 6);
        return system(line) != 0;
    }"""
    folder = game('["--bot={bot0}"]', code, "referee.c")
    _, record = played(folder, "import sys; print(len(sys.stdin.readlines()))")
    assert record.replay.result["scores"] == [100000]
    assert played(folder, "import sys; sys.stdin.read(); 1 / 0")[1].replay.forfeits[0][2] == "crash"


@pytest.mark.parametrize("back_end", ["bubblewrap", DOCKER])
def test_a_jar_that_was_made_for_brutaltester_needs_no_change(played, game, tmp_path, back_end):
    (tmp_path / "Cli.java").write_text("""package contest;
    class Cli {
        public static void main(String[] words) throws Exception {
            for (String command : words) {
                Process bot = new ProcessBuilder(command).start();
                System.out.println(new java.util.Scanner(bot.getInputStream()).nextInt());
            }
            System.out.println("seed=7");
            System.exit(0);
        }
    }""")
    folder = game('["{bots}"]', "", jar := "my referee.jar")
    for command in (
        ["javac", "--release", "17", "-d", ".", "Cli.java"],
        ["jar", "cfe", f"{folder}/{jar}", "contest.Cli", "contest"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True)
    with open_back_end(back_end, Options.from_environment()) as sandbox:
        _, record = played(folder, "print(-1)", "print(20)", sandbox=sandbox)
    assert (record.replay.result["scores"], record.faults) == ([-1, 20], {})


@pytest.mark.parametrize(
    ("code", "reason", "words"),
    [
        ("1 / 0", "crash", "ZeroDivisionError"),
        ("sys.exit()", "crash", "exited before the game was over"),
        ("hoard = [b'x' * 2**20 for _ in range(600)]; time.sleep(9)", "memory", "256 MiB"),
        ("time.sleep(60)", "timeout", "gave no answer within 1,600 ms"),
        ("import os; os.close(1); time.sleep(60)", "timeout", "gave no answer"),
        ("while True: print(end=' ', flush=True); time.sleep(0.1)", "timeout", "gave no answer"),
        ("print(end='1' * 2**21); time.sleep(9)", "protocol", "more than 1 MiB"),
    ],
)
def test_a_bots_failure_is_its_own(played, game, impatient, code, reason, words):
    fixture, record = played(game(), failing(code), GOOD)
    assert (record.replay.forfeits, record.ranks) == ([(0, 0, reason)], [2, 1])
    report = explain(fixture, record, 0)
    assert (words in str(report), "rerun" in str(report), report.sent) == (True, False, "1")


def test_a_staller_is_found_among_bots_that_were_all_told_something(played, game, impatient):
    notices = game(asked="bots[2].stdin.write(' '); bots[2].stdin.flush()")
    _, record = played(notices, failing("time.sleep(60)"), GOOD, GOOD)
    assert (list(record.faults), record.ranks) == ([0], [3, 1, 1])


def test_a_staller_is_blamed_when_the_referee_dies_of_its_own_timer(played, game):
    timed = game(asked="assert select.select([bot.stdout], [], [], 1)[0]")
    assert played(timed, GOOD, failing("time.sleep(60)"))[1].replay.forfeits == [(1, 0, "timeout")]


def test_a_staller_is_blamed_when_the_referee_then_loops_for_ever(played, game, impatient):
    loops = game(
        code=REFEREE.replace("bot.stdout.readline()", "next(filter(None, lines(bot)))").replace(
            "scores = [0]", "lines = lambda bot: iter(bot.stdout.readline, None)\nscores = [0]"
        )
    )
    assert played(loops, GOOD, failing("time.sleep(60)"))[1].replay.forfeits == [(1, 0, "timeout")]


def test_a_bot_that_drags_the_game_out_is_blamed(played, game, monkeypatch):
    monkeypatch.setattr(exchange, "GAME_SECONDS", 2)
    slow = BOT.format("time.sleep(0.8); print(9)")
    assert played(game(), GOOD, slow)[1].replay.forfeits == [(1, 0, "timeout")]


def test_the_others_keep_their_scores_if_the_referee_plays_on(played, game):
    folder = game(code=REFEREE.replace("readline()", "readline() or 0"))
    _, record = played(folder, GOOD, failing("1 / 0"), GOOD)
    assert (record.replay.result["scores"], record.ranks) == ([3, 9, 9], [2, 3, 1])


def test_a_bot_may_crash_or_linger_once_its_input_is_closed(played, game, impatient):
    folder = game(end="[(bot.stdin.close(), bot.wait()) for bot in bots]")
    lingering = "import atexit, time; atexit.register(time.sleep, 60)\n" + GOOD
    _, record = played(folder, GOOD, lingering)
    assert (record.faults, record.ranks) == ({}, [2, 1])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"answered": "1 / 0"}, "(?s)exited with code 1.*Line 1, .*round 0.*line 20.*ZeroDivision"),
        ({"answered": "1 / 0"}, "Its last line to a bot, in seat (0: 0|1: 1)"),
        ({"answered": "os.abort()"}, "was killed: Aborted"),
        ({"answered": "time.sleep(60)"}, "(?s)no whole line in 1.6 s.*Line 1, .*round 0"),
        ({"answered": "while True: pass"}, "no whole line in 1.6 s"),
        ({"answered": "while True: print('x' * 9999)"}, r"(?s)over 1 MiB.*Line \d+, .*xxx"),
        ({"end": "sys.exit(print('a draw'))"}, "(?s)gave no scores.*Line 4, .*: a draw"),
        ({"end": "sys.exit(print(1, 2, 3, sep=chr(10)))"}, "gave no scores"),
        ({"end": "scores[0] = 'nan'"}, "gave no scores"),
        ({"end": "subprocess.run(commands[0], check=True)"}, "started only once"),
        ({"arguments": '["{bot2}"]'}, "arguments has {bot2}. A game of 2 has only"),
    ],
)
def test_a_referees_fault_is_named_and_is_no_bots(played, game, impatient, change, complaint):
    with pytest.raises(GameError, match=complaint):
        played(game(**change), GOOD, GOOD)


@pytest.mark.parametrize("arguments", ['["{seed}"]', '["{bots}"]\nbots = "json"'])
def test_arguments_that_cannot_work_are_refused(game, arguments):
    with pytest.raises(GameError, match=r"In game\.toml"):
        find_game(game(arguments))


@pytest.mark.parametrize(
    ("code", "reason"), [(GOOD, None), ("pass", "crash"), ("while True: input()", "timeout")]
)
def test_an_upload_is_checked_though_the_referee_forgives_all(
    local_sandbox, game, tmp_path, code, reason
):
    gives_up = "if not (select.select([bot.stdout], [], [], 1)[0]): sys.exit(print(0, 0))"
    folder = game(code=REFEREE.replace("readline()", "readline() or 0"), asked=gives_up)
    (tmp_path / "bot.py").write_text(code)
    bot = contestants.load(local_sandbox, tmp_path / "bot.py", folder)
    report = check(local_sandbox, bot, [(2, Conditions(folder))])
    assert (report and report.reason) == reason


def test_the_game_is_checked_with_a_house_bot(local_sandbox, game, tmp_path):
    folder = game('["{seed}", "{bots}"]\n[house_bots]\ngood = "Names its seat."')
    (tmp_path / "sums/bots").mkdir()
    (tmp_path / "sums/bots/good.py").write_text(GOOD)
    [figures] = check_game(folder, {}, [2], 0, 2, local_sandbox)
    assert not isinstance(figures, GameFlaw), figures
