import json

import pytest

from arena.starters import starter_files
from benchmarks.disguises import DISGUISES, disguised
from tests.arena.test_similarity import READER
from tests.bots import source

from .commands import hegemon

FLAGS = ("--game", "connect_four", "--jobs", 2, "--move-ms", 5000)


def playing(choice):
    return source(decide=f"say(id=id, action={choice})")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.similarity.play.POSITIONS", 40)
    unused = f"def unused():\n {READER.replace(chr(10), chr(10) + ' ')}\n"
    starter = starter_files("python", "connect_four")["main.py"].decode()
    bots = {
        "original": unused + source(),
        "renamed": disguised(unused + source(), DISGUISES["Also renamed"]),
        "player": playing("legal[id // 2 % len(legal)]"),
        "rewritten": playing("(legal * 50)[id >> 1]"),
        "starter": starter,
        "[starter]": f"# mine\n{starter}",
        "crasher": "import json\nraise KeyError",
    }
    for name, text in bots.items():
        (tmp_path / f"{name}.py").write_text(text)
    (tmp_path / "report.pdf").write_text("%PDF")
    return tmp_path


def test_it_finds_copies_by_code_and_by_play_but_no_unchanged_starter(folder):
    result = hegemon("similar", folder, "--json", *FLAGS)
    assert "report is left out" in result.stderr
    pairs = {(pair.pop("a"), pair.pop("b")): pair for pair in json.loads(result.stdout)["pairs"]}
    assert len(pairs) == 21
    assert pairs["original", "renamed"]["code"] > 0.9
    assert pairs["original", "renamed"]["play"] == 0  # both take the first action
    assert pairs["player", "rewritten"]["play"] == 1
    assert pairs["crasher", "player"]["play"] is None
    assert (pairs["[starter]", "starter"]["code"], pairs["[starter]", "starter"]["flagged"]) == (
        0,
        False,
    )


def test_a_starter_of_ones_own_counts_for_nothing(folder, tmp_path_factory):
    (handout := tmp_path_factory.mktemp("handout") / "main.py").write_text(source())
    result = hegemon("similar", folder, "--code-only", "--starter", handout, *FLAGS)
    assert "Flagged: 1 of 21 pairs. These are leads, not proof." in result.stdout


def test_it_shows_a_pair_side_by_side(folder):
    result = hegemon("similar", folder, "--show", "original", "renamed", *FLAGS)
    assert any(line.count("main.py") == 2 for line in result.stdout.splitlines())
    result = hegemon("similar", folder, "--show", "original", "nobody")
    assert (result.exit_code, "No entry is called nobody" in result.stderr) == (2, True)
