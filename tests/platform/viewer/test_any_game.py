"""The viewer for games that have no script of their own."""

import re
from random import Random

import pytest

from arena.replays.format import Participant
from arena.replays.replay import Replay
from hegemon.web.viewer.data import Private, viewer_data
from hegemon.web.viewer.offline import offline_page
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Move
from tests.games import BUILDERS, PIG, SEALED_BIDS, write_game

SCRIPTED = """\
def picture(self, seat):
    return '<svg viewBox="0 0 9 9"><script>top.document.title = "ran"</script><circle r="5"/></svg>'
"""


def played(game, players=2):
    rules, random, moves = find_game(game), Random(1), []
    setup = rules.new_setup(players, random.shuffle)
    state = rules(players, setup)
    while state.result is None:
        moves.append(Move(state.seat, state.example(state.seat, random)))
        state.apply(moves[-1].action)
    names = [Participant(f"bot {seat}") for seat in range(players)]
    return Replay(rules.name, names, setup, moves, [], state.result.to_json(), source=game)


def shown(data, scene):
    return "".join(data["setting"]["parts"][part] for part in scene.get("picture") or scene["text"])


def test_a_game_with_no_picture_shows_each_seats_view_and_charts_its_scores():
    replay = played(SEALED_BIDS, 3)
    data = viewer_data(replay)
    start, *moves, _ = data["frames"]
    assert re.fullmatch(r"lot: \d\nscore: 0\n", shown(data, start["changes"]["scene"]))
    assert [move.get("midRound", False) for move in moves] == [True, True, False] * 4
    assert moves[0]["seen"] == dict.fromkeys("12", "bot 0 moves in secret.")
    charted = [move["changes"]["race"] for move in moves if "race" in move.get("changes", ())]
    assert charted[-1] == [replay.result["scores"]]


def test_an_owner_sees_an_action_that_was_not_listed():
    frames = viewer_data(played(BUILDERS), private={1: Private([])})["frames"]
    [note] = frames[2]["notes"]
    assert (note["action"][:12], note["legal"]) == ('{"bricks": [', None)


def test_a_broken_picture_is_named_and_the_view_is_shown(tmp_path):
    data = viewer_data(played(write_game(tmp_path, picture="def picture(self, seat): 1 / 0")))
    assert shown(data, data["frames"][0]["changes"]["scene"]) == (
        "No picture: ZeroDivisionError: division by zero\nstones: 21\n"
    )


@pytest.mark.services
def test_a_picture_is_an_image_and_runs_no_script(page, tmp_path):
    game = write_game(tmp_path / "game", PIG, picture=SCRIPTED)
    (tmp_path / "page.html").write_text(offline_page(viewer_data(played(game, 8)), game))
    page.goto((tmp_path / "page.html").as_uri() + "#move=end")
    assert page.locator(".scene img").evaluate("image => image.decode().then(() => true)")
    assert page.locator(".scene-seats li").count() == 8
    assert page.title() != "ran"
