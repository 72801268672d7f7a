import ast
import sys
from pathlib import Path

import engine


def test_the_engine_imports_only_the_standard_library_and_itself_relatively():
    imported = set()
    for path in Path(engine.__file__).parent.rglob("*.py"):
        if "bots" in path.parts or not path.with_name("__init__.py").exists():
            continue  # a program, or a game that is written on the kit
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                imported.add(node.module)
    assert {name.partition(".")[0] for name in imported} <= {
        *sys.stdlib_module_names,
        "hegemon_old_names",
        "pyspiel",  # only for a game that is named openspiel:NAME
    }
