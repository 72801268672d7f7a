"""The viewer for games that have no script of their own."""

import re
from functools import reduce
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.replays.format import Participant
from arena.replays.frames import stops
from arena.replays.replay import Replay
from arena.replays.scenes import Film, Scene
from hegemon.web.viewer.data import Private, viewer_data
from hegemon.web.viewer.offline import offline_page
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Move
from tests.games import BUILDERS, PIG, SEALED_BIDS, write_game

from .games import drawn, unrolled

SCRIPTED = """\
def picture(self, seat):
    return '<svg viewBox="0 0 9 9"><script>top.document.title = "ran"</script><circle r="5"/></svg>'
"""


def played(game, players=2, options=None):
    rules, random, moves = find_game(game), Random(1), []
    setup = rules.new_setup(players, random.shuffle, options)
    state = rules(players, setup)
    while state.result is None:
        moves.append(Move(state.seat, state.example(state.seat, random)))
        state.apply(moves[-1].action)
    names = [Participant(f"bot {seat}") for seat in range(players)]
    return Replay(rules.name, names, setup, moves, [], state.result.to_json(), source=game)


def test_a_game_with_no_picture_shows_each_seats_view_and_charts_its_scores():
    replay = played(SEALED_BIDS, 3)
    assert re.fullmatch(r"lot: \d\nscore: 0\n", drawn(replay, "all")[0])
    changes = [frame.get("changes", {}) for frame in drawn(replay)["frames"]]
    assert [each["race"] for each in changes if each][-1] == [replay.result["scores"]]


def test_a_simultaneous_game_is_told_by_rounds():
    _, *rounds, _ = drawn(played(SEALED_BIDS, 3))["frames"]
    assert [(one["anchor"], one["seats"]) for one in rounds] == [
        (anchor, [0, 1, 2]) for anchor in "0369"
    ]
    first, own, last = rounds[0]["seen"]["1"].splitlines()
    assert (first, last) == ("bot 0 moves in secret.", "bot 2 moves in secret.")
    assert own == rounds[0]["text"].splitlines()[1]


@pytest.mark.parametrize("game", ["hives", "connect_four", "liars_dice"])
def test_each_track_unrolls_to_just_what_the_game_drew(game):
    replay = played(game, options={"rounds": 52} if game == "hives" else None)
    for track, seat in (("all", None), ("seat1", 1)):
        assert drawn(replay, track) == [str(at.picture(seat)) for _, at in stops(replay)]


@given(st.lists(st.text("<M\nab", max_size=12), max_size=6))
def test_any_scenes_come_back_from_their_edits(texts):
    film = reduce(Film.followed_by, (Scene("text", text) for text in texts), Film())
    assert list(unrolled(film.written)) == texts


def test_a_big_picture_of_plain_svg_costs_only_its_changes():
    cells = [f'<rect x="{cell}" fill="#000"/>' for cell in range(5000)]
    film = Film().followed_by(Scene("picture", "".join(cells)))
    cells[70] = '<rect x="70" fill="#fff"/>'
    _, second = film.followed_by(Scene("picture", "".join(cells))).written
    assert second == {"picture": [[0, 71], cells[70], [72, 4929]]}


def test_an_owner_sees_an_action_that_was_not_listed():
    note = drawn(played(BUILDERS), "moves1", private={1: Private([])})["1"]
    assert (note["action"][:12], note["legal"]) == ('{"bricks": [', None)


def test_a_broken_picture_is_named_and_the_view_is_shown(tmp_path):
    replay = played(write_game(tmp_path, picture="def picture(self, seat): 1 / 0"))
    assert (
        drawn(replay, "all")[0] == "No picture: ZeroDivisionError: division by zero\nstones: 21\n"
    )


@pytest.mark.services
def test_a_picture_is_an_image_and_runs_no_script(page, tmp_path):
    game = write_game(tmp_path / "game", PIG, picture=SCRIPTED)
    (tmp_path / "page.html").write_text(offline_page(viewer_data(played(game, 8)), game))
    page.goto((tmp_path / "page.html").as_uri() + "#move=end")
    page.wait_for_selector(".transport")
    assert page.locator(".scene img").evaluate("image => image.decode().then(() => true)")
    assert page.locator(".scene-seats li").count() == 8
    assert page.title() != "ran"
