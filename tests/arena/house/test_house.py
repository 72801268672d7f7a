"""The house bots as a ladder meets them: in the sandbox, on the clock."""

import pytest

from arena import contestants
from arena.bundles.unpacking import unpack
from arena.deals import Deal
from arena.house import PREFIX, house_bots
from arena.players.player import Conditions
from arena.referee import Fixture, play_game


@pytest.mark.parametrize("players", [2, 3, 4])
def test_they_play_at_every_table_size_on_the_default_clock(local_sandbox, players):
    strongest = list(house_bots("civ"))[-players:]
    seats = [contestants.load(local_sandbox, PREFIX + name, "civ") for name in strongest]
    record = play_game(local_sandbox, Fixture(seats, Deal.from_seed(1, 0), Conditions()))
    record.replay.verify()
    assert record.faults == {}
    assert not any(record.logs)


def test_masters_bundle_holds_the_bot_and_its_weights_and_no_training(tmp_path):
    bundle = unpack(house_bots("civ")["master"].source, tmp_path / "bot")
    names = {path.name for path in bundle.folder.rglob("*.*")}
    assert {name for name in names if not name.endswith(".py")} == {
        f"weights{players}.gz" for players in (2, 3, 4)
    }
    assert not any("numpy" in path.read_text() for path in bundle.folder.rglob("*.py"))
