"""This very installation as a wheel, so that authors can install a tool that is on no index."""

import functools
import io
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from django.conf import settings

_CHECKOUT = Path(__file__).parents[4]
_ADDED_BY_INSTALLERS = {"..", "__pycache__", "INSTALLER", "REQUESTED", "RECORD", "direct_url.json"}


def wheel_name() -> str:
    return f"hegemon-{metadata.version('hegemon')}-py3-none-any.whl"


@functools.cache
def wheel_bytes() -> bytes:
    if Path(__file__).is_relative_to(_CHECKOUT / "platform"):
        return build_from_checkout(_CHECKOUT)
    return repack(metadata.distribution("hegemon"))


def build_from_checkout(root: Path) -> bytes:
    """The wheel that pip would build."""
    from hatchling.builders.wheel import WheelBuilder  # most processes never need it

    builder = WheelBuilder(str(root))
    if settings.DATA.is_relative_to(root):  # without git, nothing else would keep it out
        builder.target_config["exclude"].append(f"/{settings.DATA.relative_to(root)}/")
    with tempfile.TemporaryDirectory() as folder:
        [path] = builder.build(directory=folder, versions=["standard"])
        return Path(path).read_bytes()


def repack(installed: metadata.Distribution) -> bytes:
    """The files of the wheel that was installed, from the list that the installer kept."""
    files = [file for file in installed.files or () if _ADDED_BY_INSTALLERS.isdisjoint(file.parts)]
    record = f"hegemon-{installed.version}.dist-info/RECORD"
    lines = [
        f"{file},{file.hash.mode}={file.hash.value},{file.size}\n" for file in files if file.hash
    ]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file in files:
            wheel.write(str(file.locate()), str(file))
        wheel.writestr(record, "".join([*lines, f"{record},,\n"]))
    return content.getvalue()
