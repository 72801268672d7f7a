import tomllib

import pytest

from arena.bundles.bundle import BundleError
from arena.bundles.parameters import (
    read_parameters,
    split_values,
    values_of,
    variants,
    write_values,
)
from arena.bundles.unpacking import unpack

DECLARED = """\
game = "connect_four"
[parameters]
depth = {value = 3, min = 1, max = 8}
rate = {value = 1, min = 0.01, max = 10, log = true}
"Own Book" = false
[parameters.style]
value = "calm"
choices = ["calm", "wild"]
[other]
kept = 1
"""


@pytest.fixture
def bundle(tmp_path):
    def bundle(settings=DECLARED, encoding="utf-8"):
        (bot := tmp_path / "bot").mkdir()
        (bot / "main.py").write_text("print()")
        (bot / "hegemon.toml").write_text(settings, encoding, newline="\r\n")
        return unpack(bot, tmp_path / "unpacked")

    return bundle


def test_written_values_take_their_declared_kinds(bundle):
    declared = read_parameters(bundle(encoding="utf-16"))
    assert values_of(declared, {}) == {"depth": 3, "rate": 1.0, "Own Book": False, "style": "calm"}
    path, written = split_values("me@home/bot@depth=4, rate=2,Own Book=True,style=wild")
    assert path == "me@home/bot"
    assert repr(list(values_of(declared, written).values())) == "[4, 2.0, True, 'wild']"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("depth=9", "a whole number from 1 to 8"),
        ("depth=2.5", "a whole number"),
        ("rate=nan", "a number from"),
        ("style=odd", "one of calm, wild"),
        ("depth=1..3", "Only `hegemon tournament`"),
        ("dept=1", 'no parameter "dept". It has .*"depth"'),
    ],
)
def test_a_wrong_value_is_told_what_is_allowed(bundle, written, message):
    with pytest.raises(BundleError, match=message):
        values_of(read_parameters(bundle()), split_values(f"bot@{written}")[1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = {value = 9, min = 1, max = 8}", "from 1 to 8"),
        ("a = {value = 1, min = 1}", "min and max go together"),
        ("a = {value = 1, mn = 1}", "unknown field `mn`"),
        ("a = {min = 1, max = 2}", "missing required field `value`"),
        ("a = {value = 1, min = 0, max = 2, log = true}", "above 0"),
        ('a = "quit\\ngo"', "one line of text"),
        ("a = inf", "must be a number"),
    ],
)
def test_a_wrong_declaration_is_named(bundle, line, message):
    with pytest.raises(BundleError, match=f'parameter "a" is wrong: .*{message}'):
        read_parameters(bundle(f"[parameters]\n{line}"))


def test_lists_and_ranges_give_each_combination():
    assert variants("b@x=1..2,y=a,b") == ["b@x=1,y=a", "b@x=1,y=b", "b@x=2,y=a", "b@x=2,y=b"]
    assert variants("b@x=0..0.3:0.1,10") == [f"b@x={x}" for x in (0, 0.1, 0.2, 0.3, 10)]
    for endless in "b@x=1..99999999999", "b@x=1..2:0", "b@x=0.1..0.5":
        with pytest.raises(BundleError):
            variants(endless)


def test_values_can_become_a_bundles_own(bundle):
    before = read_parameters(own := bundle())
    write_values(own, {"depth": "5", "style": "wild"})
    after = read_parameters(own)
    assert values_of(after, {}) == values_of(before, {"depth": "5", "style": "wild"})
    assert after["rate"].log
    assert tomllib.loads((own.folder / "hegemon.toml").read_text())["other"] == {"kept": 1}
