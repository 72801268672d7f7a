"""Reading HEGEMON_* variables and the data folder, with errors that name the fix."""

import os
import re
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from arena.models import catalog

PREFIX = "HEGEMON_"
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}

asked: set[str] = set()
"""Every variable that has been read, so that a misspelt one can be detected."""


def text(name: str, default: str = "") -> str:
    asked.add(PREFIX + name)
    return os.environ.get(PREFIX + name, "").strip() or default


def invalid_setting(name: str, wanted: str) -> ImproperlyConfigured:
    # Without the value, which may hold a password.
    return ImproperlyConfigured(f"{PREFIX}{name} must be {wanted}.")


def choice(name: str, choices: Sequence[str], default: str) -> str:
    value = text(name, default).lower()
    if value not in choices:
        raise invalid_setting(name, f"one of {', '.join(choices)}")
    return value


def flag(name: str, *, default: bool = False) -> bool:
    return _FLAGS[choice(name, tuple(_FLAGS), str(default))]


def number(name: str, default: int, *, least: int = 1, most: int = 999_999_999) -> int:
    value = text(name, str(default))
    if not (re.fullmatch("[0-9]{1,9}", value) and least <= int(value) <= most):
        raise invalid_setting(name, f"a whole number from {least} to {most:,}")
    return int(value)


def amount(name: str, default: float) -> float:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", value := text(name, str(default))):
        raise invalid_setting(name, "a number of dollars, such as 5 or 0.50")
    return float(value)


def models() -> dict[str, catalog.Model]:
    asked.update(catalog.VARIABLES)
    try:
        if listed := catalog.listed_models():
            catalog.require_client()
    except catalog.InvalidModel as error:
        raise ImproperlyConfigured(str(error)) from None
    asked.update(model.key_variable for model in listed.values())
    return listed


def url(name: str, schemes: Sequence[str], example: str) -> str:
    value = text(name)
    with suppress(ValueError):
        parts = urlsplit(value)
        # Reading the port is what raises, as it does if a password holds a bare / or #.
        if not value or (parts.scheme in schemes and "://" in value and parts.port != 0):
            return value
    escapes = ", with any / # ? or @ in the password written as %2F %23 %3F or %40"
    raise invalid_setting(name, f"an address like {example}{escapes if '@' in value else ''}")


def data_folder() -> Path:
    folder = Path(text("DATA", "hegemon-data")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise invalid_setting(
            "DATA", f"a folder; {folder} cannot be made: {error.strerror}"
        ) from None
    if not os.access(folder, os.W_OK):
        raise invalid_setting("DATA", f"a folder that this user can write to, and {folder} is not")
    return folder


def kept_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place, so that processes that start together all read the same whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
