"""This very installation as a wheel, so that authors can install a tool that is on no index."""

import base64
import functools
import hashlib
import io
import zipfile
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

from django.conf import settings

import hegemon_old_names

from . import manual

_PACKAGES = ("hegemon", "hegemon_kit", "arena", "engine", "sandbox")
_WHEEL = "Wheel-Version: 1.0\nGenerator: hegemon\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_name() -> str:
    return f"hegemon-{metadata.version('hegemon')}-py3-none-any.whl"


@functools.cache
def wheel_bytes() -> bytes:
    installed = metadata.distribution("hegemon")
    info = f"hegemon-{installed.version}.dist-info"
    files = dict(_package_files())
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return content.getvalue()


def _package_files() -> Iterator[tuple[str, bytes]]:
    yield "hegemon_old_names.py", Path(hegemon_old_names.__file__).read_bytes()
    folders = {name: Path(import_module(name).__path__[0]) for name in _PACKAGES}
    folders["hegemon/templates"] = settings.TEMPLATE_FOLDER
    folders["hegemon/docs"] = manual.FOLDER
    for name, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            # In a checkout the kit lies inside arena; and the data folder could lie anywhere.
            apart = (
                settings.DATA.is_relative_to(folder) and path.is_relative_to(settings.DATA)
            ) or (name == "arena" and path.is_relative_to(folders["hegemon_kit"]))
            if path.is_file() and not apart and "__pycache__" not in path.parts:
                yield f"{name}/{path.relative_to(folder).as_posix()}", path.read_bytes()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
