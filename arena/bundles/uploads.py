"""Detects what an uploaded file is from its content, and lists what it holds."""

import io
import os
import re
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO, NoReturn

from arena import archives, child
from arena.archives import BLOCK, CHUNK, COMPRESSIONS, Bounds, is_tar, is_zip

from . import junk
from .bundle import MIB, BundleError, BundleLimits, one_line, quoted
from .listing import ENTRIES_PER_FILE, LINK_OR_DEVICE, Files, ListedFile, Listing, too_large

_OTHER_ARCHIVES = {b"Rar!\x1a\7": "rar", b"7z\xbc\xaf\x27\x1c": "7z", b"\x28\xb5\x2f\xfd": "zstd"}
_LONGEST_LABEL = 200


def is_archive(head: bytes) -> bool:
    return is_zip(head) or head.startswith((*COMPRESSIONS, *_OTHER_ARCHIVES)) or is_tar(head)


def as_member(file: BinaryIO) -> ListedFile:
    def chunks() -> Iterator[bytes]:
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")

    return ListedFile(file.seek(0, io.SEEK_END), chunks)


def list_upload(upload: ListedFile, name: str, listing: Listing) -> Files:
    # A lone file is renamed, so its name is only a hint and need not be a valid path.
    name = one_line(re.split(r"[/\\]", name[-_LONGEST_LABEL:])[-1]) or "upload"
    limits, head = listing.limits, upload.head(BLOCK)
    if upload.size > limits.upload_mib * MIB:
        raise over_upload_limit(quoted(name), limits)
    if upload.size == 0:
        raise BundleError(f"{quoted(name)} is empty. Save the file, and upload it again.")
    for magic, kind in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise BundleError(
                f"{quoted(name)} is a {kind} archive, which cannot be read here. "
                "Pack the bot as zip, tar, tar.gz, tar.bz2 or tar.xz."
            )
    if not is_archive(head):
        return {name: upload}
    if lone := list_archive(upload, listing, most_mib=2 * limits.unpacked_mib):
        name = re.sub(r"(?i)(?<=.)\.(gz|bz2|xz)\Z", "", name)
        if lone.size > limits.upload_mib * MIB:
            raise over_upload_limit(f"Unpacked, {quoted(name)}", limits)
        if lone.size > limits.unpacked_mib * MIB:
            raise too_large(limits, [name])
        return {name: lone}
    return listing.finish(western="cp437" if is_zip(head) else "cp1252")


def list_archive(archive: ListedFile, listing: Listing, most_mib: int) -> ListedFile | None:
    """Returns the content of what is only one compressed file. `most_mib` includes junk."""
    limits, contents = listing.limits, _Spool()
    bounds = Bounds(
        junk.NEVER_READ,
        entries=ENTRIES_PER_FILE * listing.allowance,
        bytes_each=limits.unpacked_mib * MIB,
        bytes_in_all=most_mib * MIB,
    )
    # Several times what a zip needs, and enough for bzip2 and xz with ordinary files.
    seconds = max(2, most_mib // 200) + archive.size // (8 * MIB)
    try:
        with tempfile.TemporaryFile() as packed:
            packed.writelines(archive.chunks())
            packed.seek(0)
            files = packed.fileno(), contents.file.fileno()
            memory_mib = max(256, bounds.entries // 1000)
            entries = child.call(
                archives.extract,
                *files,
                bounds,
                memory_mib=memory_mib,
                seconds=seconds,
                files=files,
            )
    except archives.TooMany:
        raise listing.too_many_files() from None
    except (archives.TooLarge, archives.Damaged, child.TooCostly) as error:
        _refuse(error, "", limits)

    for name, size, content in entries:
        if content is None:
            member = LINK_OR_DEVICE
        elif isinstance(content, int):
            member = ListedFile(size, partial(contents.chunks, content, size))
        else:  # told only if the file is wanted
            member = ListedFile(
                size, partial(_refuse, content, name.decode(errors="replace"), limits)
            )
        if not name and len(entries) == 1:
            return member
        if listing.wants(name):
            listing.add(name, member)
    return None


class _Spool:
    """A temporary file that lasts as long as any member reads from it."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def chunks(self, start: int, size: int) -> Iterable[bytes]:
        for position in range(start, end := start + size, CHUNK):
            yield os.pread(self.file.fileno(), min(CHUNK, end - position), position)


def _refuse(error: Exception, name: str, limits: BundleLimits) -> NoReturn:
    match error:
        case archives.TooLarge():
            raise too_large(limits, error.args or [name]) from None
        case archives.Encrypted():
            problem = f"is encrypted: {quoted(name)} needs a password. Pack it again without one."
        case archives.UnknownMethod():
            problem = (
                f"has {quoted(name)} compressed by a method that cannot be read here "
                f"(number {error}). Pack it again with Deflate, the usual method."
            )
        case archives.Damaged():
            symptom = f"{quoted(name)} cannot be read" if name else error
            problem = f"is cut off or damaged: {symptom}. Pack it again and upload the new file."
        case _:
            problem = (
                "takes too much memory or time to unpack. Leave out what the bot does not need, "
                "and pack it as a zip with the usual compression."
            )
    raise BundleError(f"The archive {problem}") from None


def over_upload_limit(subject: str, limits: BundleLimits) -> BundleError:
    return BundleError(
        f"{subject} is larger than the upload limit of {limits.upload_mib} MiB. Leave out what "
        "the bot does not need to play, such as a virtual environment or training data."
    )
