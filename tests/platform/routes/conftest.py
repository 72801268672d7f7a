import pytest

from . import table


@pytest.fixture(params=table.parts())
def part(request):
    return table.parts()[request.param]


@pytest.fixture
def scene(part, outsider, owner, staff, ladder, greedy, bot):
    people = {"outsider": outsider, "owner": owner, "staff": staff}
    return table.set_scene(part, **people, ladder=ladder, greedy=greedy, bot=bot)
