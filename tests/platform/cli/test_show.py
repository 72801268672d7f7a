import json

import pytest

from tests.engine.civ.test_conformance import LINES

from .commands import hegemon


@pytest.fixture
def show(tmp_path):
    def show(*words, **changes):
        (tmp_path / "game.json").write_text(json.dumps(json.loads(LINES[0])["replay"] | changes))
        return hegemon("show", tmp_path / "game.json", *words)

    return show


def test_a_game_is_told_by_round_and_move(show):
    text = show().stdout
    assert "Round 1\n    0  seat-0 plays Culture, making 1.\n" in text
    assert "   51  seat-1 forfeits: it stopped running.\n" in text
    assert text.endswith("seat-0 wins, as the only player who has not forfeited.\n")


def test_a_seat_does_not_see_the_others_cards(show):
    assert "seat-0 ends the turn and draws Economy." in show("--seat", 0).stdout
    other = show("--seat", 1).stdout
    assert "    1  seat-0 ends the turn and draws 1 card." in other
    assert "seat-0 is dealt" not in other
    assert "seat-0 holds" not in other


def test_a_name_cannot_steer_the_terminal_or_forge_a_line(show):
    text = show(players=[{"name": "a\x1b]0;b\nc"}, {"name": "d"}]).stdout
    assert "    0  a\\x1b]0;b\\nc plays Culture" in text
    assert "\x1b" not in text


def test_a_faulty_replay_is_refused_before_anything_is_told(show):
    result = show(moves=[{"seat": 0, "action": "end"}], forfeits=[])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "game.json: move 0: seat 0 plays 'end'" in result.stderr
