import pytest

from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game


@pytest.fixture
def folder_with(tmp_path):
    def folder_with(name="bot", **files):
        (folder := tmp_path / name).mkdir(parents=True)
        (folder / "hegemon.toml").write_text('model = "small"\n')
        for file, text in files.items():
            (folder / file.replace("_", ".")).write_text(text)
        return folder

    return folder_with


@pytest.fixture
def play(local_sandbox, provider):
    """One game, with the bot in seat 0 and house:random in the others."""

    def play(bot="model:small", game="connect_four", players=2, others=None, **conditions):
        names = [bot, *[others or "house:random"] * (players - 1)]
        seats = [contestants.load(local_sandbox, name, game) for name in names]
        fixture = Fixture(seats, Deal.from_seed(1, 0), Conditions(game, **conditions))
        return play_game(local_sandbox, fixture)

    return play
