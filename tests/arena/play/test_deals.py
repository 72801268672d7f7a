import re
from collections import Counter
from pathlib import Path

import pytest

from arena.deals import Deal
from engine.civ.game import Civ
from hegemon_kit.games import find_game

PROTOCOL = Path(__file__).parents[3] / "docs/protocol.md"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_program_in_the_manual_deals_as_we_do(players):
    manual = {}
    exec(re.search(r"```python\n(.*?)```", PROTOCOL.read_text("utf-8"), re.DOTALL)[1], manual)
    secret, deal = manual["derive"](b"7", "deal 3"), Deal.from_seed(7, 3)
    assert deal.setup(Civ, players)["deck"] == manual["deck"](secret, players)
    assert deal.setup(find_game("hives"), players)["seed"] == manual["seed"](secret)
    assert deal.bot_seed(players - 1) == manual["bot_seed"](secret, players - 1)


def test_the_top_card_is_as_likely_as_its_share_of_age_one():
    tops = Counter(Deal.from_seed(0, number).setup(Civ, 4)["deck"][0] for number in range(700))
    assert 160 < tops["military"] < 240
    assert 70 < tops["culture"] < 130


def test_fresh_deals_differ():
    assert Deal.fresh().setup(Civ, 2) != Deal.fresh().setup(Civ, 2)
