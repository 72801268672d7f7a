"""From an upload to a bundle: list, find the entry, rearrange, write."""

import re
import shutil
from pathlib import Path
from posixpath import dirname, join
from typing import BinaryIO

from arena.archives import BLOCK

from . import junk, settings_file
from .bundle import Bundle, BundleError, BundleLimits, listed, quoted
from .entries import EntryPoint, find_entry, no_entry
from .folders import list_folder, on_disk
from .layout import new_paths
from .listing import Files, ListedFile, Listing, collision
from .packing import fits_upload
from .uploads import as_member, is_archive, list_upload, over_upload_limit
from .writing import RUNNABLE, write_files

DEFAULT_LIMITS = BundleLimits()
MAX_INNER_ARCHIVES = 2

_ARCHIVE_NAME = re.compile(r"(?i)\.(zip|tar|tgz|tbz2?|txz|tar\.\w+|rar|7z)\Z")


def unpack(path: Path, into: Path, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """Clean a file, an archive or a folder into `into`, an empty or missing folder."""
    if path.is_file():
        return _unpack_upload(on_disk(path), path.name, into, limits)
    list_folder(path, listing := Listing(limits))
    bundle = _make_bundle(listing.finish(western="cp1252"), listing, into)
    if not fits_upload(bundle, limits):
        _empty(into)
        raise over_upload_limit(f"Packed, {quoted(str(path))}", limits)
    return bundle


def unpack_file(
    file: BinaryIO, name: str, into: Path, limits: BundleLimits = DEFAULT_LIMITS
) -> Bundle:
    """Clean a seekable upload into `into`, an empty or missing folder."""
    return _unpack_upload(as_member(file), name, into, limits)


def _unpack_upload(upload: ListedFile, name: str, into: Path, limits: BundleLimits) -> Bundle:
    listing = Listing(limits)
    return _make_bundle(list_upload(upload, name, listing), listing, into)


def _make_bundle(files: Files, listing: Listing, into: Path) -> Bundle:
    files, entry = _open_until_entry(files, listing)
    paths = _arrange(files, entry, listing.allowance)
    arranged: Files = {}
    for old, new in paths.items():
        if arranged.setdefault(new, files[old]) is not files[old]:
            raise collision(new)
    entry_path = paths[entry.path]
    if "/" in entry_path or entry.is_inferred or settings_file.find(arranged):
        _record_entry(entry_path, arranged, listing.limits)

    into.mkdir(parents=True, exist_ok=True)
    if any(into.iterdir()):
        raise ValueError(f"{into} is not empty")
    into.chmod(RUNNABLE)
    try:
        digest = write_files(arranged, entry.runtime, into, listing.limits)
    except BaseException:
        _empty(into)
        raise

    notes = []
    if entry.path != entry_path:
        notes.append(f"{quoted(entry.path)} is the entry, and runs as {quoted(entry_path)}.")
    elif entry.is_inferred or "/" in entry_path:
        notes.append(f"{quoted(entry.path)} is the entry.")
    if left_out := listing.left_out | (files.keys() - paths.keys()):
        notes.append(f"Left out: {listed(left_out)}.")
    return Bundle(into, entry.runtime, entry_path, digest, tuple(notes))


def _record_entry(path: str, files: Files, limits: BundleLimits) -> None:
    """So that a stored bot starts the same way, however later releases look for an entry."""
    settings_file.record(path, files)
    if len(files) > limits.files:
        raise BundleError(
            f"With the {settings_file.NAME} that records its entry, the bot has more than the "
            f"limit of {limits.files:,} files. Leave out what it does not need to play."
        )


def _open_until_entry(files: Files, listing: Listing) -> tuple[Files, EntryPoint]:
    """An archive beside an entry is the bot's data. Without an entry, the bot may be inside it."""
    opened = 0
    while True:
        path = _inner_archive(files)
        if not (path and len(files) == 1) and (entry := find_entry(files)):
            return files, entry
        if not path:
            raise no_entry(files, listing.left_out)
        if (opened := opened + 1) > MAX_INNER_ARCHIVES:
            raise BundleError(
                f"{quoted(path)} is an archive inside other archives. Pack the bot only once."
            )
        listing.left_out |= files.keys() - {path}
        files = list_upload(files[path], path, listing)


def _inner_archive(files: Files) -> str | None:
    paths = [path for path in files if len(files) == 1 or _ARCHIVE_NAME.search(path)]
    return paths[0] if len(paths) == 1 and is_archive(files[paths[0]].head(BLOCK)) else None


def _arrange(files: Files, entry: EntryPoint, most_folders: int) -> dict[str, str]:
    paths = new_paths(files, entry.path)
    paths[entry.path] = join(dirname(paths[entry.path]), entry.name)
    # A renamed entry can make junk of its neighbours, and a second unpacking would drop them.
    unwanted = junk.by_neighbours(paths.values(), most_folders)
    return {
        old: new
        for old, new in paths.items()
        if old != entry.wrapper and new not in unwanted and not junk.by_name(new)
    }


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
