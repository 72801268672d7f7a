import json
import re
import shutil
from dataclasses import replace
from functools import cache

import pytest
from click.testing import CliRunner

from arena.deals import Deal
from arena.games import find_game
from arena.games.files import files_to_run
from arena.players.player import Conditions
from arena.replays.files import dump_replay
from arena.replays.recording import Recording
from arena.reviews.judging import NoReview, review
from arena.reviews.search import SearchJudge
from benchmarks.reviews import play
from engine.civ.bots.master.master_bot.lines import Line
from engine.civ.review.judge import _habit
from engine.civ.review.reasons import reason
from hegemon.cli import main
from tests.engine.civ import tables
from tests.games import BUILDERS, HEAP, PIG, RELAY, SEALED_BIDS, write_game
from tests.platform.tables.test_progress import played_on, started


@cache
def lopsided():
    """Seat 1 makes half of its moves at random."""
    return play("civ", [0, 0.5], seed=3)


def scripted(game, actions, **options):
    recording = Recording.new(["a", "b"], Conditions(game, options=options), Deal.from_seed(0, 0))
    for action in actions:
        recording.answer(recording.game.seat, action)
    return recording


def resigned(recording):
    recording.put_out({0: "resigned"})
    return recording.replay


def test_random_moves_cost_more_and_every_better_move_is_legal():
    replay = lopsided()
    found = review(replay)
    good, bad = (sum(move.loss for move in found.moves if move.seat == seat) for seat in (0, 1))
    assert bad > 0.3 > 3 * good
    assert [move.move for move in found.moves] == list(range(len(replay.moves)))
    for move, game in zip(found.moves, replay.positions(), strict=False):
        assert move.best in game.legal()
        assert 0 <= move.loss <= 1
        assert (move.best == move.action) == (move.loss == 0)
    assert (found.chances[0], found.chances[-1]) == ([0.5, 0.5], [1, 0])
    assert found.chances[-2][0] > 0.9
    assert review(replay, [1]).moves == [move for move in found.moves if move.seat == 1]


def test_a_habit_names_a_copy_where_only_the_copy_was_legal():
    assert _habit("end", "inspiration purge") == "Ends its turn when a copy of Purge would help"
    assert _habit("end", "purge") == "Ends its turn when Purge would help"
    assert _habit("inspiration purge", "purge").startswith("Uses a copy of Purge when")


@pytest.mark.parametrize(
    ("area", "other", "better", "why"),
    [
        ("2 economy", "7 religion", ["embargo 1 religion"], "The opponent is one Religion from"),
        ("military science", "3 science", ["attack science"], "The better plan takes level 1 in"),
        ("2 economy", "2 religion", ["embargo 1 religion"], ""),
    ],
)
def test_civ_gives_a_reason_only_where_the_table_shows_one(area, other, better, why):
    game = tables.position(area=area, others=[other])
    best = Line(0.6, tuple(better), tables.play(game.copy(), *better))
    said = reason(0, best, Line(0.1, ("end",), game))
    assert said.startswith(why)
    assert bool(said) == bool(why)


def test_a_move_of_civ_is_judged_without_the_cards_that_its_seat_had_not_seen():
    recording = Recording.taken_over(lopsided(), 40, ["a", "b"])
    deck, drawn = recording.replay.setup["deck"], recording.game.drawn
    ends = [max(drawn, end) for end in (drawn, 25, 54, 95)]
    unseen = [card for at in range(3) for card in sorted(deck[ends[at] : ends[at + 1]])]
    other = Recording(replace(recording.replay, setup={"deck": [*deck[:drawn], *unseen]}))
    assert other.game.deck != recording.game.deck
    moves = review(resigned(other)).moves
    assert moves == review(resigned(recording)).moves
    assert any(move.loss for move in moves)


@pytest.mark.parametrize("judge", [lambda: SearchJudge(2), lambda: None], ids=["search", "own"])
def test_a_missed_block_and_a_missed_win_are_found_and_explained(judge):
    replay = scripted("connect_four", [3, 0, 3, 0, 3, 6, 5, 6, 3]).replay
    no_block, no_win = (review(replay, [seat], judge()).costliest(seat)[0] for seat in (1, 0))
    assert (no_block.best, no_block.habit) == (3, "Lets an opponent win")
    assert (no_win.move, no_win.best, no_win.habit) == (6, 3, "Misses a sure win")
    assert no_block.reason == "The opponent can then win at once."
    assert no_win.lesson == "The better move wins at once. Better: drop a disc in column D"


def test_a_folders_judge_may_import_a_house_bot_and_it_sees_a_trap_coming(tmp_path):
    folder = shutil.copytree(find_game("connect_four").folder, tmp_path / "four")
    assert [name for name in files_to_run(folder) if "bots/" in name] == ["bots/minimax.py"]
    found = review(scripted(str(folder), [3, 3, 2, 2, 4, 1, 5]).replay)
    [mistake] = found.costliest(1)
    assert (mistake.move, mistake.best in (1, 4)) == (3, True)
    assert mistake.reason == "The opponent can then win in 2 moves, against any defence."
    assert found.chances[4] == [1, 0]


def test_constellation_is_judged_by_the_points_that_its_best_bot_could_still_reach():
    assert not review(play("constellation", [0], seed=1)).costliest(0)
    worst = review(play("constellation", [1], seed=1)).costliest(0)[0]
    left, before = map(int, re.findall(r"\d+", worst.reason))
    assert left < before


def test_the_search_gives_no_chances(tmp_path):
    (path := tmp_path / "1.json").write_bytes(dump_replay(scripted(HEAP, [1, 2], stones=3).replay))
    command = ["review", str(path), "--game", HEAP]
    assert json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)["chances"] == []
    text = CliRunner().invoke(main, command).stdout
    assert "1 costly move" in text
    assert "Chance" not in text


def test_the_search_judges_a_cooperative_game_by_its_score():
    moves = review(scripted(RELAY, [9, 9, 0, 9]).replay).moves
    assert [move.best for move in moves[2:]] == [9, 9]
    assert (moves[2].habit, moves[3].loss) == ("Gets a worse score", 0)
    assert 0.3 < moves[2].loss <= 1


def test_the_search_does_not_know_the_coming_dice(tmp_path):
    game = write_game(
        tmp_path, PIG, start="def start(self): self.scores, self.at_risk = [17, 17], 9"
    )

    def first_move(seed):
        recording = started(game, seed=seed)
        recording.answer(recording.game.seat, recording.game.legal()[0])
        found = review(resigned(recording))
        return recording.game.view(0), found.moves

    views, moves = zip(*map(first_move, range(3)), strict=True)
    assert views.count(views[0]) < 3
    assert moves.count(moves[0]) == 3
    assert moves[0][0].best == ["hold", 0]


@pytest.mark.parametrize(
    "recording",
    [lambda: started(BUILDERS, 3, moves=3), lambda: started(players=3, moves=20, draft=True)],
    ids=["unlisted and simultaneous", "draft"],
)
def test_a_game_with_a_stand_in_is_reviewed(recording):
    recording = recording()
    recording.put_out({2: "crash"})
    played_on(recording, 3).put_out({1: "crash"})
    found = review(recording.replay)
    assert 2 not in [move.seat for move in found.moves[-2:]]
    if recording.replay.game == "civ":
        assert len(found.chances) == len(recording.moves) + 1
        assert found.chances[-2][2] == 0
        assert all(sum(row) == pytest.approx(1, abs=0.01) for row in found.chances)


def test_a_game_with_secrets_has_no_review_unless_it_brings_a_judge(tmp_path):
    with pytest.raises(NoReview, match="Sealed bids has no review: it has secrets"):
        review(played_on(started(SEALED_BIDS)).replay)
    game = write_game(tmp_path, SEALED_BIDS)
    (tmp_path / "review").mkdir()
    (tmp_path / "review/judge.py").write_text(
        "class Judge:\n"
        "    def __init__(self, players): pass\n"
        "    def assess(self, decision, action):\n"
        "        return {'best': decision.legal[0], 'loss': action['bid'] / 10, 'chances': [1, 3]}"
    )
    found = review(played_on(started(game)).replay)
    assert [move.loss for move in found.moves] == [move.action["bid"] / 10 for move in found.moves]
    assert found.chances[1] == [0.25, 0.75]


def test_a_games_own_judge_may_leave_the_chances_out(tmp_path):
    game = write_game(tmp_path, SEALED_BIDS)
    (tmp_path / "review").mkdir()
    (tmp_path / "review/judge.py").write_text(
        "class Judge:\n"
        "    def __init__(self, players): pass\n"
        "    def assess(self, decision, action): return {'best': action, 'loss': 0}"
    )
    found = review(played_on(started(game)).replay)
    assert (bool(found.moves), found.chances) == (True, [])


def test_the_command(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["review", *map(str, arguments), "--game", HEAP])

    for name in ("1.json", "2.json"):
        (tmp_path / name).write_bytes(dump_replay(scripted(HEAP, [1, 3], stones=4).replay))
    (tmp_path / "3.json").write_bytes(dump_replay(scripted(HEAP, [1, 2], stones=3).replay))

    [move] = json.loads(run(tmp_path / "3.json", "--seat", 0, "--json").stdout)["moves"]
    assert [move[key] for key in ("move", "action", "best")] == [0, 1, 3]
    assert move["loss"] > 0.9
    assert (
        "chooses 1.\n    The better move wins at once. Better: 3\n"
        in run(tmp_path / "3.json").stdout
    )
    summary = run(tmp_path, "--bot", "a").stdout
    assert "in 3 games" in summary
    assert "Misses a sure win: 1 time" in summary
    assert "3.json, move 0" in summary
    for arguments, cause in [
        ([tmp_path], "--bot NAME"),
        ([tmp_path, "--bot", "c"], "nobody has that name"),
        ([tmp_path / "1.json", "--seat", 2], "this game's seats are"),
        ([tmp_path / "none.json"], "cannot be read"),
    ]:
        assert (refusal := run(*arguments)).exit_code in (1, 2)
        assert cause in refusal.stderr


def test_an_openspiel_game_is_reviewed_with_its_own_names():
    pytest.importorskip("pyspiel")
    replay = scripted("openspiel:tic_tac_toe", [0, 4, 1, 8, 2]).replay
    [*_, mistake] = review(replay, [1]).moves
    assert (mistake.action, mistake.best) == (8, 2)
    assert "(0,2)" in mistake.advice
