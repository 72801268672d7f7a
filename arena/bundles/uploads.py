"""Detects what an uploaded file is from its content, and lists what it holds."""

import io
import re
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO

from .bundle import MIB, BundleLimits
from .errors import BundleError, one_line, quoted
from .listing import Files, Listing, Member
from .streams import Stream, decompress_file, is_compressed, section
from .tars import BLOCK, is_tar, list_tar
from .zips import is_zip, list_zip

_OTHER_ARCHIVES = {b"Rar!\x1a\7": "rar", b"7z\xbc\xaf\x27\x1c": "7z", b"\x28\xb5\x2f\xfd": "zstd"}
_LONGEST_LABEL = 200


def is_archive(head: bytes) -> bool:
    return (
        is_zip(head)
        or is_tar(head)
        or is_compressed(head)
        or head.startswith(tuple(_OTHER_ARCHIVES))
    )


def list_upload(file: BinaryIO, name: str, listing: Listing, scratch: ExitStack) -> Files:
    """The members stay readable for as long as `file` and `scratch` are open."""
    # A lone file is renamed, so its name is only a hint and need not be a valid path.
    name = one_line(re.split(r"[/\\]", name[-_LONGEST_LABEL:])[-1]) or "upload"
    size = file.seek(0, io.SEEK_END)
    if size > listing.limits.upload_mib * MIB:
        raise over_upload_limit(quoted(name), listing.limits)
    if size == 0:
        raise BundleError(f"{quoted(name)} is empty. Save the file, and upload it again.")

    stream = Stream(section(file, 0, size))
    head = stream.peek(BLOCK)
    if is_compressed(head) and not is_tar(head):
        stream = Stream(decompress_file(stream))
        if not is_tar(head := stream.peek(BLOCK)):
            name = re.sub(r"(?i)(?<=.)\.(gz|bz2|xz)\Z", "", name)
            file = spool(stream, name, listing.limits, scratch)
            size = file.tell()

    if is_tar(head):
        list_tar(stream, _temporary_file(scratch), listing)
        return listing.finish(western="cp1252")
    if is_zip(head):
        list_zip(file, size, listing)
        return listing.finish(western="cp437")
    for magic, kind in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise BundleError(
                f"{quoted(name)} is a {kind} archive, which cannot be read here. "
                "Pack the bot as zip, tar, tar.gz, tar.bz2 or tar.xz."
            )
    return {name: Member(size, partial(section, file, 0, size))}


def spool(chunks: Iterable[bytes], name: str, limits: BundleLimits, scratch: ExitStack) -> BinaryIO:
    """Take an upload out of its wrapping, into a temporary file."""
    file = _temporary_file(scratch)
    for chunk in chunks:
        if file.tell() + len(chunk) > limits.upload_mib * MIB:
            raise over_upload_limit(f"Unpacked, {quoted(name)}", limits)
        file.write(chunk)
    return file


def over_upload_limit(subject: str, limits: BundleLimits) -> BundleError:
    return BundleError(
        f"{subject} is larger than the upload limit of {limits.upload_mib} MiB. Leave out what "
        "the bot does not need to play, such as a virtual environment or training data."
    )


def _temporary_file(scratch: ExitStack) -> BinaryIO:
    return scratch.enter_context(tempfile.TemporaryFile())
