import re
from xml.etree import ElementTree

import pytest

from hegemon_kit.drawing import Picture, has_text_in


def test_a_mark_draws_nothing_and_is_measured_in_shares_of_the_picture():
    picture = Picture(8, 4).mark("move", (2, 1), (4, 0, 2, 4))
    assert picture.marks == [("move", ((0.25, 0.25, 0.125, 0.25), (0.5, 0, 0.25, 1)))]
    assert str(picture) == str(Picture(8, 4))


@pytest.mark.parametrize("places", [[], [(1, 2, 3)], [1, 2]])
def test_a_mark_needs_places(places):
    with pytest.raises(ValueError, match="one or more places"):
        Picture(8, 4).mark("move", *places)


def test_a_picture_knows_which_places_have_something_to_read():
    picture = Picture(6, 1).die(4, 0, None, 0).card(1, 0, 19).card(2, 0).piece(3, 0, 0)
    for x in range(6):
        picture.mark(x, (x, 0))
    picture.label(5, 0, "drawn after its mark")
    assert [x for x, [place] in picture.marks if has_text_in(picture, place)] == [1, 4, 5]


def test_a_heat_map_has_a_path_for_each_shade_and_clamps_its_numbers():
    picture = Picture(3, 2).heat([[-5, 0, 99], [10, 2, 10]], 0, 10, ("#000000", "#ff0000"))
    assert re.findall(r'd="(M.*?)" stroke="(.*?)"', str(picture)) == [
        ("M0 0.5h2", "#000000"),
        ("M1 1.5h1", "#330000"),
        ("M2 0.5h1M0 1.5h1M2 1.5h1", "#ff0000"),
    ]
    with pytest.raises(ValueError, match="low below high"):
        picture.heat([[1]], 1, 1)


def test_a_named_piece_carries_its_shapes_and_its_label_with_it():
    picture = Picture(4, 4)
    with picture.named('a"<', 2, 3, {"load": 1}):
        picture.piece(0, 0, 0, "7")
    piece = ElementTree.fromstring(str(picture))[-1]
    assert piece.attrib == {
        "data-piece": 'a"<',
        "transform": "translate(2.5 3.5)",
        "data-details": "load: 1",
    }
    assert has_text_in(picture, (0.5, 0.75, 0.25, 0.25))
    assert not has_text_in(picture, (0, 0, 0.25, 0.25))
