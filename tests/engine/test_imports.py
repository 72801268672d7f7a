import ast
import sys
from pathlib import Path

import engine
import hegemon_kit


def absolute_imports(paths):
    imported = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                imported.add(node.module)
    return {name.partition(".")[0] for name in imported} - sys.stdlib_module_names


def test_bundled_rules_need_only_what_a_bot_has():
    paths = Path(engine.__file__).parent.rglob("*.py")
    rules = [path for path in paths if {"bots", "review", "training"}.isdisjoint(path.parts)]
    assert absolute_imports(rules) == {
        "hegemon_kit",
        "pyspiel",
        "gymnasium",
        "numpy",
    }  # only once named


def test_the_kit_imports_nothing_of_ours():
    paths = Path(hegemon_kit.__file__).parent.rglob("*.py")
    assert absolute_imports(paths) == {"gymnasium", "numpy", "pettingzoo", "pyspiel"}
