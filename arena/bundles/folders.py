"""Lists a folder on disk, without entering junk or following links."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.archives import CHUNK

from . import junk
from .bundle import BundleError, quoted
from .listing import DEEPEST_PATH, LINK_OR_DEVICE, ListedFile, Listing


def list_folder(folder: Path, listing: Listing, prefix: str = "") -> None:
    entries = {}
    try:
        with os.scandir(folder) as scan:
            for entry in scan:
                listing.count_entry()
                entries[entry.name] = entry.stat(follow_symlinks=False)
    except OSError as error:
        raise unreadable(folder, error) from error

    unwanted = junk.among(entries)
    for name, status in sorted(entries.items()):
        is_folder = stat.S_ISDIR(status.st_mode)
        path = prefix + name + ("/" if is_folder else "")
        if name in unwanted:
            listing.left_out.add(path)
        elif not listing.wants(os.fsencode(path)):
            continue
        elif is_folder and path.count("/") <= DEEPEST_PATH:
            list_folder(folder / name, listing, path)
        elif stat.S_ISREG(status.st_mode):
            listing.add(
                os.fsencode(path), ListedFile(status.st_size, partial(read_chunks, folder / name))
            )
        else:
            listing.add(os.fsencode(path), LINK_OR_DEVICE)


def on_disk(path: Path) -> ListedFile:
    """A file that the person has named, so it may be a link."""
    return ListedFile(path.stat().st_size, partial(read_chunks, path.resolve()))


def unreadable(path: Path, error: OSError) -> BundleError:
    return BundleError(
        f"{quoted(str(path))} cannot be read: {error.strerror}. Check the path and its permissions."
    )


def read_chunks(path: Path) -> Iterator[bytes]:
    try:
        # It may have been swapped for a link or a pipe since it was listed.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            while chunk := file.read(CHUNK):
                yield chunk
    except OSError as error:
        raise unreadable(path, error) from error
