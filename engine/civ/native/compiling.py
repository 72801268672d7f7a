"""Compiles the model once, and keeps it in the user's cache."""

import hashlib
import os
import platform
import shlex
import subprocess
import tempfile
from pathlib import Path

_HERE = Path(__file__).parent
_FLAGS = ("-O3", "-shared", "-fPIC", "-fno-semantic-interposition")


def compiled_library() -> str | None:
    """None if this machine cannot make one."""
    sources = sorted(path for path in _HERE.iterdir() if path.suffix in (".c", ".h", ".inc"))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    library = Path(cache, "hegemon", f"civ-{platform.machine()}-{digest}.so")
    try:
        if not library.exists():
            library.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=library.parent) as folder:
                draft, compiler = Path(folder, "model.so"), shlex.split(os.environ.get("CC", "cc"))
                command = [*compiler, *_FLAGS, str(_HERE / "civ.c"), "-o", str(draft)]
                subprocess.run(command, check=True, capture_output=True)
                draft.replace(library)
    except (OSError, subprocess.CalledProcessError):
        return None
    return str(library)
