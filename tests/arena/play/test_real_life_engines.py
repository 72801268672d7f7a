"""Engines as people really write them, and the files that their people use."""

import io
import json

import pytest
from click.testing import CliRunner

from arena import contestants
from arena.check import check
from arena.pgn import games_in
from arena.players.player import Conditions
from arena.replays.exports import EXPORTS, Occasion
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import Participant
from hegemon.cli import main
from hegemon_kit import openspiel_bot, play_game
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import InvalidSetup

from .engines import GAMES, Played, load_engine
from .test_engines import GTP, UCI, scripted  # noqa: F401

REPEATING = "e2e4 f2f4 e4e5 a2a3 g1f3 f3g1 g1f3 f3g1", "e7e5 e5f4 d8e7 d7d5 g8h6 h6g8 g8h6 h6g8"
OPTIONS = """\
import sys
for line in sys.stdin:
    if line.split() == ["uci"]:
        print("option name Skill Level type spin default 20 min 0 max 20")
        print("option name Style type combo default Wild var Wild var Very Calm\\nuciok")
    print({"isready": "readyok", "go": "bestmove 0000"}.get(line.split()[0], "info"))
"""


def failure(sandbox, bot, protocol):
    return check(sandbox, bot, [(2, Conditions(GAMES[protocol]))])


def test_a_banner_is_no_answer_and_a_short_clock_is_not_none(local_sandbox, tmp_path):
    script = f"set -- e5 resign; echo '==== Pebble ===='; echo '= Pebble 1.0 ='\n{GTP}"
    script = script.replace(" | time_settings*", "")
    bot = load_engine(local_sandbox, tmp_path / "a", "gtp", {"run.sh": script})
    played = Played(local_sandbox, [bot, bot], "gtp", Clock(900, 900), board_size=9, handicap=2)
    assert played.names[0] == "W e5"
    assert "==== Pebble ====" in played.log(1)
    assert "time_settings 1 0 0" in played.log(1)
    assert "play B g7\nplay B c3\ntime_left W 1 0" in played.log(1)


def test_a_handicap_must_fit_the_board():
    with pytest.raises(InvalidSetup, match="8 by 8 takes a handicap of at most 4"):
        find_game("openspiel:go").all_options({"board_size": 8, "handicap": 5})


@pytest.mark.parametrize("protocol", ["", 'protocol = "gtp"'])
def test_any_bot_gets_its_arguments(local_sandbox, tmp_path, protocol):
    (tmp_path / "hegemon.toml").write_text(f'arguments = ["a b", 3]\n{protocol}')
    (tmp_path / "main.py").write_text("import sys; sys.exit(repr(sys.argv[1:]))")
    bot = contestants.load(local_sandbox, tmp_path, GAMES["gtp"])
    assert "['a b', '3']" in failure(local_sandbox, bot, "gtp").log


def test_a_project_runs_the_function_that_is_its_engine(local_sandbox, tmp_path):
    files = {
        "pyproject.toml": '[project.scripts]\nplay = "owl:play"\nowl-uci = "owl:talk"\n',
        "owl.py": "def play(): exit('terminal')\ndef talk(): exit('uciok')\n",
    }
    bot = load_engine(local_sandbox, tmp_path / "a", "uci", files)
    assert failure(local_sandbox, bot, "uci").log.strip() == "uciok"


def test_the_check_names_each_option_that_would_be_ignored(local_sandbox, tmp_path):
    settings = '[options]\n"Skill Levl" = 1\n"skill level" = 21\nStyle = "Calm"'
    bot = load_engine(local_sandbox, tmp_path / "a", "uci", {"main.py": OPTIONS}, settings)
    assert failure(local_sandbox, bot, "uci").cure.split(". ") == [
        'It has no option "Skill Levl"',
        'Did you mean "Skill Level"? "Skill Level" cannot be 21',
        "It takes a whole number from 0 to 20",
        '"Style" cannot be "Calm"',
        "It takes one of: Wild, Very Calm.",
    ]
    assert Played(local_sandbox, [bot, bot], "uci").report(1).reason == "illegal"  # it played


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("while read -r line; do printf 'Invalid move\\nWhite (1) : '; done", "does not speak UCI"),
        ("echo 'usage: pebble uci'; exit 2", 'arguments = ["--uci"]'),
        ("echo 'error while loading shared libraries: libx.so.1: no' >&2; exit 127", "libx.so.1"),
        ('# fopen("pebble.log", "w")\nkill -SEGV $$', "folder is read-only"),
    ],
)
def test_an_engine_that_cannot_start_is_told_why(
    local_sandbox, tmp_path, monkeypatch, script, advice
):
    monkeypatch.setattr("arena.players.protocol.READY_SECONDS", 1)
    bot = load_engine(local_sandbox, tmp_path / "a", "uci", {"run.sh": script})
    assert advice in Played(local_sandbox, [bot, bot], "uci").report(1).cure


def test_a_bot_is_restarted_at_the_first_position():
    pyspiel = pytest.importorskip("pyspiel")

    class Counter(pyspiel.Bot):
        def restart_at(self, state):
            self.turns = len(state.history())

        def inform_action(self, state, player, action):
            pass

        def step(self, state):
            self.turns += 1
            return state.legal_actions()[0]

    bots = Counter(), Counter()
    play_game(list(map(openspiel_bot, bots)), game="openspiel:tic_tac_toe")
    assert [bot.turns for bot in bots] == [4, 3]


def test_a_repetition_is_a_draw_when_python_chess_says_so(scripted, tmp_path):  # noqa: F811
    pgn = pytest.importorskip("chess.pgn")
    played = scripted("uci", *reversed(REPEATING))
    replay = load_replay(dump_replay(played.replay))
    replay.players[1] = Participant('Ow"l \\ é', 0)
    game = pgn.read_game(io.StringIO(EXPORTS[replay.game].write(replay, Occasion())))
    assert (game.errors, game.headers["Result"], len(replay.moves)) == ([], "1/2-1/2", 16)
    assert game.end().board().is_repetition()
    assert game.headers["White"].replace("\\", "") == 'Ow"l  é'


def test_a_folder_of_games_goes_to_pgn_and_on_to_ratings(local_sandbox, tmp_path):
    pgn = pytest.importorskip("chess.pgn")
    bot = contestants.load(local_sandbox, "house:random", GAMES["uci"])
    for number in range(3):
        replay = Played(local_sandbox, [bot, bot], "uci", seed=number, chess960=number == 2).replay
        replay.players[:] = Participant("Heron", 0), Participant('Ow"l', 0)
        (tmp_path / f"{number}.json").write_bytes(dump_replay(replay))
    text = CliRunner().invoke(main, ["show", str(tmp_path), "--format", "pgn"]).stdout
    games = list(iter(lambda file=io.StringIO(text): pgn.read_game(file), None))  # noqa: B008
    assert [game.errors for game in games] == [[]] * 3
    assert games[-1].end().board().fen().split()[0] == replay.record["positions"][-1].split()[0]
    table = json.loads(CliRunner().invoke(main, ["rate", "-", "--json"], input=text).stdout)
    assert {(line["name"], line["games"]) for line in table["items"]} == {("Heron", 3), ('Ow"l', 3)}


def test_sgfmill_reads_a_game_of_go(scripted):  # noqa: F811
    sgf = pytest.importorskip("sgfmill.sgf")
    replay = scripted("gtp", "pass resign", "e5 j9", board_size=9, handicap=3).replay
    replay.players[0] = Participant("a]b", 0)
    game = sgf.Sgf_game.from_string(EXPORTS[replay.game].write(replay, Occasion()))
    root, *moves = game.get_main_sequence()
    assert (game.get_winner(), root.get("RE"), root.get("PB")) == ("w", "W+R", "a]b")
    assert root.get("AB") == {(2, 2), (6, 6), (6, 2)}
    assert [node.get_move() for node in moves] == [("w", (4, 4)), ("b", None), ("w", (8, 8))]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('A club\n[white "A"] [BLACK "b"]\r\n{[Result "0-1"]} 1.e4 ½-½\n', '"games": 1'),
        ('[White "A"]\n[Black "B"]\n[Result "1-0"]\n[White "a"]\n[Black "B"]\n*', "Left out: 1"),
        ('[White "A"]\n[Black "B"]\n1-0\n\n[White "?"]\n1-0', "line 5 does not name both"),
        ('[White "A"]\n[Black "B"]\n[Result "won"]', "has the result 'won'"),
    ],
)
def test_pgn_as_people_save_it(tmp_path, text, told):
    (path := tmp_path / "games.pgn").write_bytes(text.encode())
    assert told in CliRunner().invoke(main, ["rate", str(path), "--json"]).output


def test_an_unclosed_comment_hides_no_later_game():
    text = '[White "a"]\n[Result "1-0"]\n1. e4 {oops 1-0\n\n[White "b"]\n1. d4 {a\nb} d5 0-1\n'
    read = [(game.tags["white"], game.moves, game.result) for game in games_in(text)]
    assert read == [("a", ["e4"], "1-0"), ("b", ["d4", "d5"], "0-1")]
