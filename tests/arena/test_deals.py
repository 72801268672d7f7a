import hashlib
import hmac
from collections import Counter

from arena.deals import Deal
from engine.civ import Civ


def test_a_deal_follows_the_documented_method():
    secret = bytes(range(32))

    def draw(label):
        return hmac.new(secret, label.encode(), hashlib.sha256).hexdigest()

    age = ["military"] * 8 + ["religion"] * 8 + ["economy"] * 4 + ["science"] * 4 + ["culture"] * 4
    for number, last in enumerate(range(27, 0, -1)):
        chosen = int(draw(f"shuffle {number}"), 16) % (last + 1)
        age[last], age[chosen] = age[chosen], age[last]

    assert Deal(secret).setup(Civ, 2)["deck"][:25] == age[3:]
    assert Deal(secret).bot_seed(1) == int(draw("bot_seed 1")[:8], 16) // 2


def test_the_top_card_is_as_likely_as_its_share_of_age_one():
    tops = Counter(Deal.from_seed(0, number).setup(Civ, 4)["deck"][0] for number in range(700))
    assert 160 < tops["military"] < 240
    assert 70 < tops["culture"] < 130


def test_fresh_deals_differ():
    assert Deal.fresh().setup(Civ, 2) != Deal.fresh().setup(Civ, 2)
