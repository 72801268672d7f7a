python3 -I -X utf8 - <<'PYTHON'
import os, sys
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from py_compile import PycInvalidationMode, PyCompileError, compile

out, entry = Path(os.environ["OUT"]), Path(os.environ["ENTRY"])


def byte_compile(source, target):
    compile(source, out / target, doraise=True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)


try:
    byte_compile(str(entry), "__entry__.pyc")
except PyCompileError as error:
    sys.exit(error.msg)

start_up = str(out / ".build/sitecustomize.py")
byte_compile(start_up, cache_from_source(start_up))

for source in Path().rglob("*.py"):
    try:
        byte_compile(str(source), cache_from_source(source))
    except (PyCompileError, OSError):
        pass  # It may never be imported. If it is, Python says what is wrong with it.

# An entry called random.py must not be what its own `import random` finds. A package outranks a
# module of the same name, so leave one that steps aside for the real thing.
name = entry.stem
if name.isidentifier() and name != "__main__" and find_spec(name):
    (out / name).mkdir(exist_ok=True)
    (out / name / "__init__.py").write_text(f"""\
import sys
search_path = sys.path[:]
sys.path[:] = [p for p in search_path if p not in ("", ".", __path__[0].rpartition("/")[0])]
del sys.modules[{name!r}]
try:
    __import__({name!r})
finally:
    sys.path[:] = search_path
""")
PYTHON
