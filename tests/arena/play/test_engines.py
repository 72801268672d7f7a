"""UCI and GTP, with engines that follow a script."""

import pytest

from arena import contestants
from arena.books import read_book
from arena.deals import Openings
from arena.rerun import Rerun, transcript
from hegemon_kit.playthrough import Clock

from .engines import Played, load_engine

UCI = """\
while read -r command rest; do
  echo "$command $rest" >&2
  case $command in
    uci) printf 'id name Script\\r\\noption name Hash type spin\\r\\nuciok\\r\\n' ;;
    isready) echo readyok ;;
    go) echo "info depth 1"; case $1 in crash) exit 3 ;; wait) ;; *) echo "bestmove $1 ponder a1a1" ;; esac; shift ;;
  esac
done
"""  # noqa: E501
GTP = """\
while read -r command rest; do
  echo "$command $rest" >&2
  case "$command $rest" in
    genmove*) printf '= %s\\n\\n' "$1"; shift ;;
    "boardsize 7" | time_settings* | known_command*) printf '? unknown command\\n\\n' ;;
    *) printf '=\\n\\n' ;;
  esac
done
"""


@pytest.fixture
def scripted(local_sandbox, tmp_path):
    def play(protocol, *scripts, settings="", **terms):
        program = {"uci": UCI, "gtp": GTP}[protocol]
        seats = [
            load_engine(
                local_sandbox,
                tmp_path / f"seat{seat}",
                protocol,
                {"run.sh": f"set -- {script}\n{program}"},
                settings,
            )
            for seat, script in enumerate(scripts)
        ]
        return Played(local_sandbox, seats, protocol, **terms)

    return play


def test_castling_en_passant_and_promotion_pass_both_ways(scripted):
    white = "e2e4 e4e5 e5f6 f6g7 g7h8n g1f3 f1e2 e1g1 a1a8"
    black = "d7d5 f7f5 b8c6 c8e6 d8d7 e8c8 a7a6 a6a5"
    game = scripted("uci", black, white, settings='[options]\n"Skill Level" = 3\nPonder = false')
    assert game.names[4:9:2] == ["exf6", "fxg7", "gxh8=N"]
    assert (game.names[11], game.names[14]) == ("O-O-O", "O-O")
    moves = " ".join(map(" ".join, zip(white.split(), black.split(), strict=False)))
    assert f"position startpos moves {moves}\ngo wtime 20000 btime 20000 winc 20000" in game.log(1)
    assert "setoption name Skill Level value 3\nsetoption name Ponder value false" in game.log(0)
    assert "info depth 1" in game.log(0)
    assert "option name Hash" not in game.log(0)

    report = game.report(1)
    assert report.summary == (
        "At move 16 of a 2-player game, in seat 1, the bot chose an action that is not legal."
    )
    assert (report.reason, report.answered) == ("illegal", "bestmove a1a8 ponder a1a1")
    assert report.sent.startswith("position startpos moves e2e4")
    assert "f1e1" in report.legal


@pytest.mark.parametrize(
    ("script", "clock", "reason", "words"),
    [
        ("crash", Clock(20_000, 0), "crash", "crashed with exit code 3"),
        ("wait", Clock(50, 50), "timeout", "An answer in UCI is a line such as `bestmove a2a3`"),
        ("0000", Clock(20_000, 0), "illegal", "as in `bestmove a2a3`"),
    ],
)
def test_an_engine_that_fails_gets_a_report_in_its_own_protocol(
    scripted, script, clock, reason, words
):
    report = scripted("uci", "", script, clock=clock).report(1)
    assert report.reason == reason
    assert words in str(report)
    assert "{" not in str(report)


def test_chess960_starts_from_the_dealt_position(scripted):
    game = scripted("uci", "a1a1", "a2a3", chess960=True)
    assert "setoption name UCI_Chess960 value true" in game.log(0)
    assert f"position fen {game.replay.record['positions'][0]} moves a2a3" in game.log(0)


def test_two_passes_end_a_game_of_go(scripted):
    game = scripted("gtp", "J9 PASS", "pass", board_size=9, komi=0.5)
    assert game.names == ["B j9", "W PASS", "B PASS"]
    assert game.replay.result == {"reason": "end", "ranks": [1, 2], "scores": [1, -1]}
    assert "boardsize 9\nclear_board \nkomi 0.5\n" in game.log(0)
    assert "genmove B\nplay W PASS\ngenmove B\nquit" in game.log(0)


def test_resigning_loses_and_is_no_fault(scripted):
    game = scripted("gtp", "resign", "k10", handicap=2)
    assert (game.record.faults, game.names) == ({}, ["W k10", "resign"])
    assert game.replay.result == {"reason": "resignation", "ranks": [2, 1], "scores": [-1, 1]}
    assert "play B q16\nplay B d4\ngenmove W" in game.log(1)


def test_a_stone_on_another_is_illegal(scripted):
    report = scripted("gtp", "d4", "D4").report(1)
    assert (report.reason, report.answered) == ("illegal", "= D4")
    assert report.sent == "play B d4\ngenmove W"


def test_a_refused_board_size_is_named(scripted):
    report = scripted("gtp", "", "", board_size=7).report(0)
    assert "refused the command `boardsize 7`" in report.summary


def test_a_rerun_keeps_an_engine_on_the_recorded_game(scripted, local_sandbox, tmp_path):
    replay = scripted("gtp", "a1 a2 pass", "b1 pass", board_size=9).replay
    other = load_engine(
        local_sandbox, tmp_path / "new", "gtp", {"run.sh": f"set -- c3 a2 pass\n{GTP}"}
    )
    rerun = Rerun(replay, 0, other)
    rerun.run(local_sandbox, list(transcript(replay, 0)), 20_000)
    assert [answer.differs for answer in rerun.answers] == [True, False, False]
    assert "undo \nplay B a1\nplay W b1" in "".join(text for _, text in rerun.log)


def test_an_engine_without_the_line_is_told_to_add_it(local_sandbox, tmp_path):
    (tmp_path / "run.sh").write_text("echo Unknown command")
    bot = contestants.load(local_sandbox, tmp_path / "run.sh", game="openspiel:chess")
    assert 'protocol = "uci"' in Played(local_sandbox, [bot, bot], "uci").report(0).cure


def test_an_engine_is_refused_for_another_game(local_sandbox, tmp_path):
    load_engine(local_sandbox, tmp_path / "bot", "uci", {"main.py": "print('uciok')"})
    with pytest.raises(contestants.Unplayable, match="plays openspiel:chess, not civ"):
        contestants.load(local_sandbox, tmp_path / "bot", "civ")


def test_engines_are_told_openings_and_parameters_in_their_own_way(scripted):
    fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    book = read_book([("a.pgn", f'[FEN "{fen}"] 1... c5 *'.encode())], "openspiel:chess", 2, {})
    settings = "[parameters]\nHash = 3"
    game = scripted("uci", "crash", "g1f3", settings=settings, openings=book)
    assert f"position fen {fen} moves c7c5 g1f3\n" in game.log(0)
    assert "setoption name Hash value 3" in game.log(0)


def test_a_go_engine_is_told_its_own_stones_of_an_opening(scripted):
    game = scripted("gtp", "resign", "resign", openings=Openings(4), board_size=9)
    told = [line for line in game.log(0).splitlines() if line.startswith("play")]
    assert (told, game.names[4]) == ([f"play {name}" for name in game.names[:4]], "resign")
