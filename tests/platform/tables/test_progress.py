"""A game in progress, and what its page is sent. No bot runs here."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from arena.deals import Deal
from arena.referee import Conditions
from arena.replays.files import dump_replay, load_replay
from arena.rerun import transcript
from arena.rules import watchdog
from arena.tables.progress import Progress
from engine.civ.actions import ACTIONS
from hegemon.web.viewer import live_data, play_answer
from hegemon_kit.game import GameError, IllegalAction
from tests.games import BUILDERS, PIG, SEALED_BIDS, write_game


def started(game="civ", players=2, moves=0, seed=0, **options):
    names = [f"player {seat}" for seat in range(players)]
    progress = Progress.new(names, Conditions(game, options=options), Deal.from_seed(seed, 0))
    return played_on(progress, moves, seed)


def played_on(progress, moves=10**6, seed=0):
    random = Random(seed)
    for _ in range(moves):
        if progress.mover is None:
            break
        progress.play(progress.game.example(progress.mover, random))
    return progress


@pytest.mark.parametrize(("game", "players"), [("civ", 3), (SEALED_BIDS, 3), (BUILDERS, 2)])
@pytest.mark.parametrize("leaver", [0, 1])
def test_it_survives_storing_and_a_forfeit_in_the_middle_of_a_round(game, players, leaver):
    stored = dump_replay(started(game, players, moves=players + 1).replay)
    progress = Progress(load_replay(stored, game))
    progress.put_out(leaver, "resigned")
    replay = played_on(progress).replay

    replay.verify()
    assert replay.result["ranks"][leaver] == players
    assert list(transcript(replay, 1 - leaver))[-1]["type"] == "end"
    texts = [frame["text"] for frame in live_data(progress, 0)["frames"]]
    assert len(texts) == len(replay.moves) + 3
    assert f"player {leaver} forfeits: the player gave up." in texts


def test_a_seat_is_taken_over_at_the_start_of_a_round():
    replay = played_on(started(SEALED_BIDS, 3)).replay
    progress = Progress.taken_over(replay, 5, ["a", "b", "c"])
    assert (progress.moves, progress.mover) == (replay.moves[:3], 0)
    assert progress.replay.result == {}


def test_the_page_is_the_same_whatever_the_seat_cannot_see():
    progress = started(moves=2)
    deck = progress.replay.setup["deck"]
    drawn = progress.game.drawn
    others = [*deck[3:6], *deck[drawn:25]][::-1]
    changed = [*deck[:3], *others[:3], *deck[6:drawn], *others[3:], *deck[25:]]
    other = Progress(replace(progress.replay, setup={"deck": changed}))

    assert other.game.hands[1] != progress.game.hands[1]
    assert live_data(other, 0) == live_data(progress, 0)
    assert live_data(other, 1) != live_data(progress, 1)


@pytest.mark.parametrize("game", [BUILDERS, SEALED_BIDS])
def test_the_page_is_told_nothing_of_an_unfinished_round_or_of_the_seed(game):
    one, other = (started(game, moves=1, seed=0), started(game, seed=0))
    played_on(other, 1, seed=5)
    assert one.moves != other.moves
    assert live_data(one, 1) == live_data(other, 1)
    assert one.replay.setup["seed"] not in json.dumps(live_data(one, 1))


def test_frames_that_come_in_parts_add_up_to_the_whole():
    progress, texts = started(PIG), []
    while not texts or progress.mover is not None:
        played_on(progress, 7)
        texts += [frame["text"] for frame in live_data(progress, 0, len(texts))["frames"]]
    assert texts == [frame["text"] for frame in live_data(progress, 0)["frames"]]
    assert live_data(progress, 0, len(texts))["frames"] == []


def test_every_action_of_civ_has_its_own_way_and_every_effect_is_explained():
    verbs = set()
    for seed, players in enumerate((2, 3, 4)):
        progress, random = started(players=players, seed=seed, draft=True), Random(seed)
        game = progress.game
        narrator = game.narrator(["a", "b", "c", "d"][:players])
        while game.result is None:
            choices = game.viewer().for_seat(game.seat).turn(game, narrator)["choices"]
            assert {choice["action"] for choice in choices} == set(game.legal())
            assert len({json.dumps(choice["steps"]) for choice in choices}) == len(choices)
            assert game.pending or all(choice["steps"][0]["hint"] for choice in choices)
            verbs |= {ACTIONS[name].verb for name in game.legal() if name in ACTIONS}
            game.apply(random.choice(game.legal()[:4]))
    assert verbs | {"pass"} == {action.verb for action in ACTIONS.values()}


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"[]",
        b"\xff",
        b"[" * 50_000,
        b'{"move":0,"action":{"bricks":[1,2]}}',
        b'{"move":0,"action":{"bricks":[1,2,3],"note":NaN}}',
        b'{"move":0,"action":{"bricks":[1,2,3],"note":"\\ud800"}}',
    ],
    ids=range(7),
)
def test_a_bad_answer_is_refused_and_changes_nothing(answer):
    progress = started(BUILDERS)
    with pytest.raises(IllegalAction):
        play_answer(progress, 0, answer)
    assert progress.moves == []


def test_openspiels_games_keep_their_record_their_names_and_their_secrets():
    pytest.importorskip("pyspiel")
    progress = played_on(started("openspiel:pig", winscore=10))
    assert load_replay(dump_replay(progress.replay)).caveat() is None
    again = played_on(Progress.taken_over(progress.replay, 2, ["a", "b"]), seed=1).replay
    assert (again.caveat(), len(again.record["names"])) == (None, len(again.moves))

    chess = started("openspiel:chess")
    choices = live_data(chess, chess.mover)["turn"]["choices"]
    assert {choice["label"]: len(choice["steps"]) for choice in choices}["Nf3"] == 2

    def after(*actions):
        progress = started("openspiel:phantom_ttt")
        for action in actions:
            progress.play(action)
        return live_data(progress, 0)

    assert after(4, 4, 0) == after(4, 0)  # the other seat tried a square that was taken


def test_a_hang_in_the_game_is_stopped_in_any_thread(tmp_path, monkeypatch):
    hang = "def play(self, seat, action):\n    for _ in range(10**9): pass"
    progress = started(write_game(tmp_path, change=hang))
    monkeypatch.setattr(watchdog, "_WHOLE_GAME_SECONDS", 0.2)
    with ThreadPoolExecutor() as threads, pytest.raises(GameError, match="one step took over"):
        threads.submit(progress.play, 1).result()
