"""A game in progress, and what its page is sent. No bot runs here."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from arena.deals import Deal
from arena.games import watchdog
from arena.players.player import Conditions
from arena.replays.files import dump_replay, load_replay
from arena.replays.recording import Recording
from arena.rerun import transcript
from engine.civ.actions import ACTIONS
from engine.civ.viewer import SeatViewer
from hegemon.web.viewer.live import live_data, play_answer
from hegemon.web.viewer.wording import YOU, in_second_person
from hegemon_kit.rules import GameError, IllegalAction
from tests.games import BUILDERS, PIG, SEALED_BIDS, write_game


def started(game="civ", players=2, moves=0, seed=0, **options):
    names = [f"player {seat}" for seat in range(players)]
    recording = Recording.new(names, Conditions(game, options=options), Deal.from_seed(seed, 0))
    return played_on(recording, moves, seed)


def played_on(recording, moves=10**6, seed=0):
    random = Random(seed)
    for _ in range(moves):
        if not (waiting := recording.waiting()):
            break
        assert not recording.answer(waiting[0], recording.game.example(waiting[0], random))
    return recording


@pytest.mark.parametrize(("game", "players"), [("civ", 3), (SEALED_BIDS, 3), (BUILDERS, 2)])
@pytest.mark.parametrize("leaver", [0, 1])
def test_it_survives_storing_and_a_forfeit_in_the_middle_of_a_round(game, players, leaver):
    stored = dump_replay(started(game, players, moves=players + 1).replay)
    recording = Recording(load_replay(stored, game))
    recording.put_out({leaver: "resigned"})
    replay = played_on(recording).replay

    replay.verify()
    assert replay.result["ranks"][leaver] == players
    assert list(transcript(replay, 1 - leaver))[-1]["type"] == "end"
    texts = [frame["text"] for frame in live_data(recording, 0)["frames"]]
    assert len("\n".join(texts).splitlines()) == len(replay.moves) + 3
    assert ["You resign.", "player 1 resigns."][leaver] in texts


def test_a_seat_is_taken_over_at_the_start_of_a_round():
    replay = played_on(started(SEALED_BIDS, 3)).replay
    recording = Recording.taken_over(replay, 5, ["a", "b", "c"])
    assert (recording.moves, recording.waiting()) == (replay.moves[:3], (0, 1, 2))
    assert recording.replay.result == {}


def test_the_page_is_the_same_whatever_the_seat_cannot_see():
    recording = started(moves=2)
    deck = recording.replay.setup["deck"]
    drawn = recording.game.drawn
    others = [*deck[3:6], *deck[drawn:25]][::-1]
    changed = [*deck[:3], *others[:3], *deck[6:drawn], *others[3:], *deck[25:]]
    other = Recording(replace(recording.replay, setup={"deck": changed}))

    assert other.game.hands[1] != recording.game.hands[1]
    assert live_data(other, 0) == live_data(recording, 0)
    assert live_data(other, 1) != live_data(recording, 1)


@pytest.mark.parametrize("game", [BUILDERS, SEALED_BIDS])
def test_the_page_is_told_nothing_of_an_unfinished_round_or_of_the_seed(game):
    one, other = (started(game, moves=1, seed=0), started(game, seed=0))
    played_on(other, 1, seed=5)
    assert one.answers != other.answers
    assert live_data(one, 1) == live_data(other, 1)
    assert one.replay.setup["seed"] not in json.dumps(live_data(one, 1))


def test_frames_that_come_in_parts_add_up_to_the_whole():
    recording, texts = started(PIG), []
    while not texts or recording.waiting():
        played_on(recording, 7)
        texts += [frame["text"] for frame in live_data(recording, 0, len(texts))["frames"]]
    assert texts == [frame["text"] for frame in live_data(recording, 0)["frames"]]
    assert live_data(recording, 0, len(texts))["frames"] == []


def test_every_action_of_civ_has_its_own_way_and_every_effect_is_explained():
    verbs = set()
    for seed, players in enumerate((2, 3, 4)):
        recording, random = started(players=players, seed=seed, draft=True), Random(seed)
        game = recording.game
        narrator = game.narrator(["a", "b", "c", "d"][:players])
        while game.result is None:
            choices = SeatViewer(game, game.seat).turn(game, narrator)["choices"]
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
    recording = started(BUILDERS)
    with pytest.raises(IllegalAction):
        play_answer(recording, 0, answer)
    assert recording.replay.moves == []


def test_openspiels_games_keep_their_record_their_names_and_their_secrets():
    pytest.importorskip("pyspiel")
    recording = played_on(started("openspiel:pig", winscore=10))
    assert load_replay(dump_replay(recording.replay)).caveat() is None
    again = played_on(Recording.taken_over(recording.replay, 2, ["a", "b"]), seed=1).replay
    assert (again.caveat(), len(again.record["names"])) == (None, len(again.moves))

    chess = started("openspiel:chess")
    choices = live_data(chess, chess.game.seat)["turn"]["choices"]
    assert {choice["label"]: len(choice["steps"]) for choice in choices}["Nf3"] == 2

    def after(*actions):
        recording = started("openspiel:phantom_ttt")
        for action in actions:
            recording.answer(recording.game.seat, action)
        return live_data(recording, 0)

    assert after(4, 4, 0) == after(4, 0)  # the other seat tried a square that was taken


def last_words(recording, seat):
    return live_data(recording, seat)["frames"][-1]["text"]


def test_the_page_says_who_begins_and_gives_the_rules_in_short():
    recording = Recording.new(
        ["house:mcts", "Guest", "house:mcts"], Conditions("civ"), Deal.fresh()
    )
    assert [player["name"] for player in live_data(recording, 1)["players"]] == [
        "Explorer A",
        "You",
        "Explorer B",
    ]
    assert last_words(recording, 1).startswith("Explorer A moves first. You are dealt ")
    assert last_words(started(SEALED_BIDS, 3), 1) == "All move together."
    four = live_data(started("connect_four"), 0)
    assert four["frames"][0]["text"] == "You move first."
    assert four["guide"][0]["hint"].endswith("The first to have four discs in a row wins.")


def test_a_bid_is_chosen_field_by_field_and_a_call_says_how_it_came_out():
    recording = started("liars_dice")
    recording.answer(0, {"count": 9, "face": 6})
    choices = live_data(recording, 1)["turn"]["choices"]
    assert choices[0]["steps"] == [{"label": "Call the bid a lie", "hint": ""}]
    first = live_data(started("liars_dice"), 0)["turn"]["choices"]
    assert len({json.dumps(choice["steps"][0]) for choice in first}) == 10
    assert [step["label"] for step in first[-1]["steps"]] == ["10", "Bid 10 sixes"]

    found = sum(die in (1, 6) for cup in recording.game.dice for die in cup)
    recording.answer(1, "call")
    outcome = f"The table has {found} sixes, so the bid was a lie."
    assert last_words(recording, 0) == f"player 1 calls the bid a lie. {outcome} You lose a die."
    assert last_words(recording, 1) == f"You call the bid a lie. {outcome} player 0 loses a die."


def test_a_folder_announces_what_a_secret_move_led_to(tmp_path):
    change = """
perfect_information = False
def play(self, seat, action):
    self.announce(f"[seat {seat}]'s arrow misses.")
"""
    recording = started(write_game(tmp_path, change=change), moves=1)
    assert last_words(recording, 0).endswith(". Your arrow misses.")
    assert last_words(recording, 1) == "player 0 moves in secret. player 0's arrow misses."


@pytest.mark.parametrize(
    ("told", "said"),
    [
        ("@ ends the turn and draws 2 cards.", "You end the turn and draw 2 cards."),
        ("@ has no card, and passes.", "You have no card, and pass."),
        ("@ tries twos and threes. @ catches one.", "You try twos and threes. You catch one."),
        ("Ada gives @ cards and takes @'s hand.", "Ada gives you cards and takes your hand."),
        ("Ada attacks: @ loses one.", "Ada attacks: you lose one."),
        ("@ and Ada win. Scores: @ 2, Ada 2.", "You and Ada win. Scores: you 2, Ada 2."),
        ("@ chooses 1.\nAda moves and hatches one.", "You choose 1.\nAda moves and hatches one."),
    ],
)
def test_the_person_is_spoken_to(told, said):
    assert in_second_person(told.replace("@", YOU)) == said


def test_a_hang_in_the_game_is_stopped_in_any_thread(tmp_path, monkeypatch):
    hang = "def play(self, seat, action):\n    for _ in range(10**9): pass"
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.5)
    with ThreadPoolExecutor() as threads:
        recording = threads.submit(started, write_game(tmp_path, change=hang)).result()
        with pytest.raises(GameError, match="one step took over"):
            threads.submit(recording.answer, 0, 1).result()
