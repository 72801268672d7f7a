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
