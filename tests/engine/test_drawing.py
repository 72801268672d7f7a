import pytest

from engine.drawing import Picture


def test_a_mark_draws_nothing_and_is_measured_in_shares_of_the_picture():
    picture = Picture(8, 4).mark("move", (2, 1), (4, 0, 2, 4))
    assert picture.marks == [("move", ((0.25, 0.25, 0.125, 0.25), (0.5, 0, 0.25, 1)))]
    assert str(picture) == str(Picture(8, 4))


@pytest.mark.parametrize("places", [[], [(1, 2, 3)]])
def test_a_mark_needs_places(places):
    with pytest.raises(ValueError, match="one or more places"):
        Picture(8, 4).mark("move", *places)
