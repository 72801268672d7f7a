"""What any good player would do, asked of the tactician and of the master."""

from zlib import crc32

import pytest

from engine.civ.actions import ACTIONS, EFFECTS
from engine.civ.bots.master.master_bot.player import Master
from engine.civ.bots.tactician import main as tactician
from engine.civ.cards import CULTURE
from hegemon_kit import play_game, score
from hegemon_kit.games import find_game
from tests.engine.civ.tables import position

from .seats import Seat

each_table = pytest.mark.parametrize("players", [2, 3, 4])
DECK = "8 economy 8 science 4 military 12 politics"


@pytest.fixture(params=["tactician", "master"])
def choose(request):
    return tactician.choose if request.param == "tactician" else Master().choose


def hegemony(players):
    return 8 if players == 2 else 7


@each_table
def test_it_finds_a_win_that_takes_two_effects(choose, players):
    game = position(
        players,
        area=f"{hegemony(players) - 2} culture 3 economy 3 politics",
        hand="culture 2 military",
        discard="culture",
        deck=DECK,
        played=False,
    )
    Seat(game).play_turn(choose)
    assert (game.result.reason, game.result.ranks[0]) == ("hegemony", 1)


@each_table
def test_it_stops_an_opponent_who_is_one_card_from_hegemony(choose, players):
    game = position(
        players,
        area="3 military religion",
        hand="2 military politics",
        others=[f"{hegemony(players) - 1} culture"],
        their_hand="culture 2 science",
        deck=DECK,
        played=False,
    )
    assert "democracy 1 culture" in Seat(game).play_turn(choose)
    assert game.cards_for_hegemony(1, CULTURE) > game.areas[1][CULTURE] + 1


def test_it_plays_for_majorities_as_the_deck_ends(choose):
    game = position(
        area="4 military 2 religion 2 culture",
        hand="2 military culture",
        others=["2 politics 2 science 2 culture"],
        deck="",
        played=False,
    )
    Seat(game).play_turn(choose)
    assert game.areas[0][CULTURE] > game.areas[1][CULTURE]


@pytest.mark.parametrize(
    ("players", "checksum"), [(2, 2363758554), (3, 1479586171), (4, 2153639699)]
)
def test_the_anchor_plays_as_it_always_has(players, checksum):
    """Otherwise ratings on a new site would not mean what they do on an old one."""
    assert find_game("civ").anchor == "tactician"
    games = [play_game([tactician.choose] * players, seed) for seed in range(5)]
    moves = " ".join(name for game in games for _, name, _ in game.history)
    assert crc32(moves.encode()) == checksum


def test_the_tactician_uses_every_effect():
    games = [play_game([tactician.choose] * (2 + seed % 3), seed) for seed in range(30)]
    used = {name for game in games for _, name, _ in game.history}
    assert {effect.name for effect in EFFECTS} <= used
    verbs = {ACTIONS[name].verb for name in used}
    assert {"inspiration", "attack", "inquisition", "embargo", "discovery", "democracy"} <= verbs


@each_table
def test_the_tactician_beats_random_play(players):
    others = [lambda decision: decision.random.choice(decision.legal)] * (players - 1)
    games = [play_game([*others, tactician.choose], seed) for seed in range(10)]
    assert sum(score(game.result.ranks, players - 1) for game in games) >= 8
