import pytest

from arena.deals import Deal
from arena.players.player import Conditions
from arena.replays.recording import Recording
from arena.reviews.judging import review
from hegemon_kit.rules import GameError
from tests.arena.play.test_real_engines import debians

pytest.importorskip("pyspiel")


def played(game, names, **options):
    conditions = Conditions(f"openspiel:{game}", options=options)
    recording = Recording.new(["a", "b"], conditions, Deal.from_seed(0, 0))
    for name in names.split(","):
        seat = recording.game.seat
        [action] = (one for one, its in recording.game.choices(seat).items() if its == name)
        recording.answer(seat, action)
    if not recording.game.result:
        recording.put_out({recording.game.seat: "resigned"})
    return recording.replay


def fools_mate():
    return played("chess", "f2f3,e7e5,g2g4,d8h4")


def test_stockfish_finds_a_hung_queen_and_a_mate_and_repeats_itself():
    debians("stockfish")
    replay = played("chess", "e2e4,e7e5,d1h5,g8f6,a2a3,f6h5")
    found = review(replay)
    worst = found.costliest(1)[0]
    assert (worst.move, worst.reason) == (4, "The opponent's best answer is Nxh5.")
    assert found.judge.startswith("Stockfish")
    assert found.chances[5][0] > 0.85
    assert review(replay, [1]).moves == [move for move in found.moves if move.seat == 1]
    assert review(fools_mate()).costliest(1)[0].reason == "It allows a mate in 1."


def test_gnu_go_finds_a_move_in_the_corner():
    debians("gnugo")
    found = review(played("go", "B e5,W c3,B a9,W g7", board_size=9))
    assert (found.judge, found.chances) == ("GNU Go", [])
    assert found.costliest(0)[0].move == 2


def test_with_no_engine_chess_is_searched_for_a_mate_in_one(monkeypatch):
    monkeypatch.setenv("HEGEMON_UCI_ENGINE", "none")
    found = review(fools_mate())
    [mistake] = (move for move in found.moves if move.loss)
    assert (mistake.move, mistake.reason) == (2, "The opponent can then win at once.")
    assert "misses most mistakes" in found.legend
    [missed] = review(played("chess", "f2f3,e7e5,g2g4,a7a6"), [0]).costliest(0)
    assert missed.lesson == "The better move wins at once. Better: Qh4#"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "There is no file or folder"),
        ("exit 1", "It stopped"),
        ("while read l; do printf 'uciok\\nreadyok\\nbestmove e2e4\\n'; done", "gives no score"),
    ],
)
def test_a_named_engine_that_cannot_judge_is_an_error(monkeypatch, tmp_path, script, cause):
    monkeypatch.setenv("HEGEMON_UCI_ENGINE", str(folder := tmp_path / "engine"))
    if script:
        folder.mkdir()
        (folder / "run.sh").write_text(script)
        (folder / "hegemon.toml").write_text('protocol = "uci"')
    with pytest.raises(GameError, match=cause):
        review(fools_mate())
