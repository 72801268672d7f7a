import json
import subprocess
import sys
from dataclasses import replace

import pytest

from arena.replays.format import Participant
from arena.replays.replay import Replay
from arena.replays.story import narrate
from engine.civ.actions import ACTIONS
from engine.civ.game import Civ
from hegemon_kit.appearance import Appearance

from .test_conformance import LINES

NAMES = ["Red", "Blue", "Green", "Gold"]


def game(number):
    replay = Replay.from_json(json.loads(LINES[number])["replay"])
    return replace(replay, players=[Participant(name) for name in NAMES[: len(replay.players)]])


def told(*actions, players=3):
    """The last sentence, after events given as (seat, action, more keys)."""
    narrator = Civ.narrator(NAMES[:players])
    events = [{"seat": seat, "action": action, **more} for seat, action, more in actions]
    return [narrator.event(event) for event in events][-1]


@pytest.mark.parametrize("number", range(0, len(LINES), 3))
def test_each_move_and_forfeit_gets_one_sentence_and_the_counts_are_the_games(number):
    replay = game(number)
    lines = narrate(replay).lines
    moves = [line for line in lines if not line.is_forfeit]
    assert [(line.seat, line.move) for line in lines if line.is_forfeit] == [
        forfeit[:2] for forfeit in replay.forfeits
    ]
    for line, move, position in zip(moves, replay.moves, replay.positions(), strict=False):
        assert line.chapter == f"Round {position.round}"
        assert line.text.startswith(NAMES[move.seat])
        if move.action.startswith("play"):
            cards = position.areas[move.seat][ACTIONS[move.action].domain]
            assert line.text.endswith(f"making {cards + 1}.")
    assert [line.move for line in moves] == list(range(len(replay.moves)))


def test_a_seat_is_told_only_its_own_secrets_and_an_onlooker_all():
    replay = game(1)
    assert [len(narrate(replay, seat).opening) for seat in (None, 2)] == [3, 1]
    secrets = 0
    for line, seen in zip(narrate(replay).lines, narrate(replay, 2).lines, strict=True):
        if line.seat == 2:
            assert seen == line
        elif " draws " in line.text:
            secrets += 1
            assert seen.text.endswith((" card.", " cards."))
            assert not line.text.endswith((" card.", " cards."))
    assert secrets


@pytest.mark.parametrize(
    ("events", "sentence"),
    [
        (
            [(0, "end", {"drew": 3, "cards": ["military", "military", "science"]})],
            "Red ends the turn and draws 2 Military and Science.",
        ),
        ([(0, "end", {"drew": 0})], "Red ends the turn."),
        (
            [(0, "inquisition 2", {})],
            "Red spends a Religion card on an Inquisition and takes Green's hand.",
        ),
        ([(0, "inquisition 2", {}), (0, "give", {})], "Red gives Green a card."),
        ([(0, "inquisition 1", {}), (0, "give economy", {})], "Red gives Blue an Economy card."),
        (
            [(2, "play science", {}), (0, "play science", {}), (0, "attack science", {})],
            "Red spends a Military card to attack Science: Red and Green each lose one.",
        ),
        (
            [(1, "inspiration purge", {})],
            "Blue leads in Culture and copies Purge, to discard 2 cards from hand.",
        ),
        (
            [(1, "forfeit", {}), (1, "play culture", {})],
            "Blue's stand-in plays Culture, making 1.",
        ),
    ],
)
def test_a_move_reads_as_a_sentence(events, sentence):
    assert told(*events) == sentence


@pytest.mark.parametrize(
    ("number", "ending"),
    [
        (0, "Red wins, as the only player who has not forfeited."),
        (1, "Green wins by hegemony, with 7 Science cards in play."),
        (4, "The deck is empty. Red wins with 2 majorities to 1."),
        (7, "Blue's stand-in reaches hegemony, with 7 Religion cards in play, but cannot win. G"),
        (8, "Blue and Gold share the win, with 2 majorities each and the same cards in play."),
        (11, "Blue wins the tie-break with Green: 3 majorities each, but more Politics in play, 3"),
        (39, "Round 100 was the last. Blue wins with 4 majorities to 1."),
    ],
)
def test_the_ending_says_who_won_and_why(number, ending):
    assert ending in narrate(game(number)).ending


def test_namesakes_are_told_apart_by_seat():
    assert Civ.narrator(["x", "y", "x"]).names == ["x (seat 0)", "y", "x (seat 2)"]


def test_a_game_without_words_of_its_own_is_told_plainly(monkeypatch):
    monkeypatch.setattr(Civ, "narrator", vars(Appearance)["narrator"])
    story = narrate(game(0))
    assert story.lines[0].text == "Red chooses play culture."
    assert story.lines[-1].text == "Blue forfeits: it stopped running."
    assert story.ending == "Red wins (forfeit)."


def test_a_bot_does_not_load_civs_words():
    code = "import sys; from hegemon_kit import Civ; exit('engine.civ.narration' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
