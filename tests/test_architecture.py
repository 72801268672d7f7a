"""docs/architecture.md tells the truth about the code."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def test_the_picture_shows_the_layers_that_import_linter_enforces():
    drawn, part = {}, None
    for line in re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        names = line.removeprefix("│ ").partition("  ")[0].split()
        if line.startswith("│"):
            drawn.setdefault(part, []).append(names)
        else:
            drawn.setdefault("top", []).append(names)
            part = names[0]

    linter = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    assert drawn == {
        each.get("containers", ["top"])[0]: [re.findall(r"\w+", row) for row in each["layers"]]
        for each in linter["contracts"]
        if each["type"] == "layers"
    }
    assert not any("ignore_imports" in each for each in linter["contracts"])


def test_every_path_that_it_names_exists():
    paths = re.findall(r"`([\w.]+/[\w./]*)`", PAGE)
    assert paths
    roots = (ROOT, ROOT / "platform/hegemon")
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
