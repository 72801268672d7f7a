"""Which site the commands talk to, and as whom."""

import json
import os
import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from . import config_folder
from ._api import Site, SiteError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def site_address(typed: str) -> str:
    """A site's root, from an address as people type or paste it."""
    try:
        parts = urlsplit(typed.strip() if "://" in typed else f"//{typed.strip()}")
        scheme = parts.scheme or ("http" if parts.hostname in _LOOPBACK else "https")
        is_sound = scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or re.search(r"[@\\\s]", parts.netloc):
        raise SiteError("That is not a site's address. One looks like https://hegemon.example.")
    root = re.sub(r"(/account|/api/v1)?/*$", "", parts.path, count=1)
    return f"{scheme}://{parts.netloc.lower()}{root}"


def is_exposed(address: str) -> bool:
    """Whether others on the network could read a token that is sent there."""
    parts = urlsplit(address)
    return parts.scheme == "http" and parts.hostname not in _LOOPBACK


def login_file() -> Path:
    return config_folder() / "login.json"


def remember(site: Site) -> None:
    path = login_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is private from its first byte, whatever the old file's mode was.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            json.dump({"url": site.address, "token": site.token}, draft)
        Path(draft.name).replace(path)
    except OSError as error:
        raise SiteError(
            f"Cannot write {path}: {error.strerror}. Set HEGEMON_URL and HEGEMON_TOKEN instead."
        ) from None


def current_site() -> Site:
    address, token = os.environ.get("HEGEMON_URL"), os.environ.get("HEGEMON_TOKEN")
    if address and token:
        return Site(site_address(address), token)
    stored = _recall()
    if address and site_address(address) != stored.address:
        raise SiteError(
            f"HEGEMON_URL names another site than {stored.address}, where you are logged in. "
            "Set HEGEMON_TOKEN too, or run `hegemon login URL`."
        )
    return Site(stored.address, token) if token else stored


def _recall() -> Site:
    path = login_file()
    try:
        match json.loads(path.read_bytes()):
            case {"url": str(address), "token": str(token)}:
                return Site(site_address(address), token)
    except FileNotFoundError:
        raise SiteError(
            "You are not logged in. Run `hegemon login URL`, or set HEGEMON_URL and HEGEMON_TOKEN."
        ) from None
    except (OSError, ValueError, RecursionError):
        pass
    raise SiteError(f"{path} cannot be read. Run `hegemon login URL` again.")
