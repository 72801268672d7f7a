import shutil
from pathlib import Path

import pytest

from hegemon.operations.hosting import add_game

HEAP = Path(__file__).parents[2] / "games" / "heap"


@pytest.fixture
def folder(tmp_path):
    """Makes a copy of the game Heap, with some of its code replaced."""
    copies = iter(range(100))

    def folder(old="", new=""):
        copy = Path(shutil.copytree(HEAP, tmp_path / f"heap-{next(copies)}"))
        code = (copy / "game.py").read_text()
        assert old in code
        (copy / "game.py").write_text(code.replace(old, new))
        return copy

    return folder


@pytest.fixture
def heap(db, folder):
    """Heap's first version, on a site that also has CIV. Its folder is gone."""
    version = add_game(str(path := folder())).version
    shutil.rmtree(path)
    return version
