python3 -I -X utf8 - <<'PYTHON'
import ast, json, os, re, sys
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

# The folders above the entry can be imported from, and `from . import x` works as with `python -m`.
top = Path(os.environ["TOP"])
depth = len(top.parts)
imports = [node for node in ast.walk(ast.parse(entry.read_bytes())) if type(node) is ast.ImportFrom]
levels = max((node.level for node in imports), default=0)

# A script in pyproject.toml is a function, which its module does not call by itself.
function, module = None, [] if entry.stem == "__init__" else [entry.stem]
for manifest in (Path("../" * level, "pyproject.toml") for level in range(depth + 1)):
    text = manifest.read_text(errors="replace") if manifest.is_file() else ""
    table = re.search(r"(?ms)\.scripts\](.*?)(?=^\[|\Z)", text)
    found = re.finditer(r"""(?m)^([-\w"]+) *= *["']([\w.]+):([\w.]+)""", table[1] if table else "")
    here = [*Path.cwd().parts, *module]
    own = [one for one in found if one[2].split(".") == here[-1 - one[2].count(".") :]]
    if own and b"__main__" not in entry.read_bytes():
        script = min(own, key=lambda one: not re.search(r"(?i)uci|gtp", one[1] + one[3]))
        function, levels = script[3], max(levels, 1 + script[2].count(".") - len(module))
        break

levels = min(levels, depth + 1)
while 0 < levels < depth and Path("../" * levels, "__init__.py").exists():
    levels += 1
package = list(Path.cwd().parts[-levels:]) if levels else []
if package and (levels > depth or not package[0].isidentifier() or find_spec(package[0])):
    package[0] = "__bot__"
if function:
    caller = Path(os.environ["TMPDIR"], "start.py")
    imported = f"importlib.import_module({'.'.join(package + module)!r})"
    caller.write_text(f"import importlib, sys\nsys.exit({imported}.{function}())\n")
    byte_compile(str(caller), "__entry__.pyc")

# Installing a project makes what is in its src importable. That comes last, so it hides nothing.
installed = [
    str(folder / "src")
    for folder in (Path("../" * level) for level in range(depth + 1))
    if (folder / "src").is_dir()
    and any((folder / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg"))
    and not Path.cwd().is_relative_to((folder / "src").resolve())
]

start_up = str(out / ".build/sitecustomize.py")
with open(start_up, "a") as file:
    if depth or package:
        file.write(f"""
import os

folders = [os.path.abspath("../" * level) for level in range({depth} + 1)]
sys.path += folders[1:]


class PackageFinder:
    def find_spec(name, path, target=None):
        if [name] == {package[:1]!r}:
            from importlib.util import spec_from_file_location, spec_from_loader

            folder = folders[{levels} - 1]
            if os.path.exists(folder + "/__init__.py"):
                return spec_from_file_location(name, folder + "/__init__.py")
            spec = spec_from_loader(name, None, is_package=True)
            spec.submodule_search_locations.append(folder)
            return spec


sys.meta_path.insert(0, PackageFinder)
if sys.argv[0].endswith("__entry__.pyc"):
    sys.modules["__main__"].__package__ = {".".join(package) or None!r}
    if {depth}:
        sys.modules["__main__"].__file__ = os.path.abspath({str(entry)!r})
""")
    if installed:
        file.write(f"""
import os
from importlib.machinery import PathFinder


class InstalledFinder:
    folders = [os.path.abspath(folder) for folder in {installed!r}]

    def find_spec(name, path, target=None):
        return None if path is not None else PathFinder.find_spec(name, InstalledFinder.folders)


sys.meta_path.append(InstalledFinder)
""")
byte_compile(start_up, cache_from_source(start_up))

for source in top.rglob("*.py"):
    try:
        byte_compile(str(source), cache_from_source(source))
    except (PyCompileError, OSError):
        pass  # It may never be imported. If it is, Python says what is wrong with it.

# For the fork server: what the program imports as it starts, and which modules it may hide.
def module_name(path):
    return path.absolute().parent.name if path.stem == "__init__" else path.name.partition(".")[0]


def imported_at_start(statements):
    for node in statements:
        if type(node) is ast.Import:
            yield from (alias.name for alias in node.names)
        elif type(node) is ast.ImportFrom:
            yield from (f"{'.' * node.level}{node.module or ''}.{one.name}" for one in node.names)
        elif type(node) is ast.Try:
            yield from imported_at_start(node.body)


modules = [path for path in top.rglob("*") if path.suffix in (".py", ".pyc", ".so") and path.is_file()]
wanted, texts, waiting, unread = {}, [], [entry], [path for path in modules if path.suffix == ".py"]
while waiting:
    texts.append(waiting.pop().read_bytes())
    try:
        names = list(imported_at_start(ast.parse(texts[-1]).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        continue
    wanted |= dict.fromkeys(names)
    parts = {part for name in names for part in name.split(".")}
    waiting += [path for path in unread if module_name(path) in parts]
    unread = [path for path in unread if module_name(path) not in parts]
if "numpy" in wanted and any(re.search(rb"(np|numpy)\.random", text) for text in texts):
    wanted["numpy.random"] = None  # numpy loads it on first use
searched = {Path("../" * level).resolve() for level in range(depth + 1)}
if not any(b"sys.path" in text for text in texts):
    modules = [
        path
        for path in modules
        if path.resolve().parents[path.stem == "__init__"] in searched
    ]
own = sorted({module_name(path) for path in modules})
(out / ".build/imports.json").write_text(json.dumps({"imports": list(wanted), "own": own}))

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
