"""Small games, written as a user would write them."""

import shutil
from pathlib import Path

HEAP, PIG, SEALED_BIDS, BUILDERS = (
    str(Path(__file__).with_name(name)) for name in ("heap", "pig", "sealed_bids", "builders")
)
HARVEST, RELAY, TUG, HIDE, WAGERS = (
    str(Path(__file__).with_name(name)) for name in ("harvest", "relay", "tug", "hide", "wagers")
)
NIM, NIM_TEXT = (str(Path(__file__).with_name(name)) for name in ("nim", "nim_text"))


def write_game(folder, like=HEAP, **changes):
    """A copy of a game, with `changes` as further methods or attributes: name to source."""
    folder.mkdir(exist_ok=True)
    lines = [f"    {line}\n" for source in changes.values() for line in source.splitlines()]
    (folder / "game.py").write_text(Path(like, "game.py").read_text() + "".join(lines))
    return str(folder)


def changed_referee(folder, code="", declared="", like=NIM):
    """A copy, with `code` in each of its referee's turns and `declared` in its game.toml."""
    shutil.copytree(like, folder)
    (folder / "game.toml").write_text(f"{declared}\n{(folder / 'game.toml').read_text()}")
    for referee in folder.glob("*.py"):
        referee.write_text(referee.read_text().replace("# CHANGE", code))
    return str(folder)
