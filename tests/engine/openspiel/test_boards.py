import json
import re
from xml.etree import ElementTree

import pytest

from engine.openspiel.boards import BOARDS

from .games import play, rules_of, start


def touched(game, name):
    """The middles of the places that choose this action, in cells of the picture."""
    picture = game.picture(game.seat)
    action = game.legal()[game.view(game.seat)["names"].index(name)]
    width, height = map(float, re.search('viewBox="0 0 (.+?) (.+?)"', str(picture)).groups())
    [places] = [mark.places for mark in picture.marks if mark.action == action]
    return [
        (round((x + w / 2) * width, 1), round((y + h / 2) * height, 1)) for x, y, w, h in places
    ]


@pytest.mark.parametrize("name", BOARDS)
def test_each_move_changes_the_board_and_the_mover_can_touch_each_action(name):
    game, pictures = start(name), set()
    for _ in range(4):
        picture = game.picture(game.seat)
        ElementTree.fromstring(str(picture))
        names = dict(zip(game.legal(), game.view(game.seat)["names"], strict=True))
        wanted = [action for action in names if "PASS" not in names[action]]
        assert [mark.action for mark in picture.marks] == wanted
        assert len({mark.places for mark in picture.marks}) == len(wanted)
        assert not game.picture(1 - game.seat).marks
        pictures.add(str(game.picture(None)))
        game.apply(wanted[0])
    assert len(pictures) == 4


def test_each_side_of_a_chess_board_has_its_own_pieces_at_the_bottom():
    game = start("chess")
    assert touched(game, "e4") == [(5.1, 7.1), (5.1, 5.1)]
    assert touched(play(game, "e4"), "e5") == [(4.1, 7.1), (4.1, 5.1)]


def test_a_go_board_has_no_column_i():
    game = start("go")
    (h, y), (j, _) = touched(game, "B h1") + touched(game, "B j1")
    assert (j - h, y) == pytest.approx((1, 19.45), abs=0.11)


@pytest.mark.parametrize("name", ["chess", "kuhn_poker", "matrix_rps", "twixt"])
def test_a_page_explains_a_real_position(name):
    page = rules_of(name).rules_page()
    message = json.loads(re.search("````json\n(.*)\n", page)[1])
    assert f"| {message['legal'][0]} | `` {message['view']['names'][0]} `` |" in page
    assert "\x1b" not in page
    assert ('protocol = "uci"' in page) == (name == "chess")
    assert ("has secrets" in page) == (name in ("kuhn_poker", "matrix_rps"))
