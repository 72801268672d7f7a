"""What hostile uploads cost to refuse, against what an honest one costs to unpack.

Run it with `python -m benchmarks.refusals`. Each upload is unpacked in a fresh process, at the
default limits. Time is processor time, with the child's. Memory is the child's peak resident size.
"""

import bz2
import gzip
import io
import lzma
import multiprocessing
import random
import resource
import struct
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from arena.bundles.bundle import BundleError
from arena.bundles.unpacking import unpack

MIB = 1024 * 1024
GIB = 1024 * MIB
BOT = b"import sys\n"
PATTERN = random.Random(0).randbytes(1024)  # small once packed, but slow for bzip2 to restore

Compress = Callable[[bytes], bytes]


def zip_of(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return out.getvalue()


def tar_header(name: str, size: int, kind: bytes = tarfile.REGTYPE) -> bytes:
    header = tarfile.TarInfo(name)
    header.size, header.type = size, kind
    return header.tobuf(tarfile.GNU_FORMAT)


def honest() -> bytes:
    """Close to all three limits: 4,900 files, 49 MiB packed and 191 MiB unpacked."""
    noise = random.Random(0)
    tables = ((f"data/{n}", noise.randbytes(10_000) + bytes(31_000)) for n in range(4900))
    return zip_of([("main.py", BOT), *tables])


def zip_bomb(method: int, claimed_size: int | None = None) -> bytes:
    data = bytearray(zip_of([("main.py", BOT), ("bomb", bytes(256 * MIB))], method))
    if claimed_size:
        struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, claimed_size)
    return bytes(data)


def million_entries() -> bytes:
    """Only a directory, since a million whole entries would not fit the upload limit."""
    names = (b"%05x" % number for number in range(1_000_000))
    directory = b"".join(struct.pack("<4s24xH16x", b"PK\1\2", 5) + name for name in names)
    return b"PK\3\4" + directory + struct.pack("<4s8xII2x", b"PK\5\6", len(directory), 4)


def tar_bomb(compress: Compress, name: str, mib_each: int, fill: bytes = b"\0") -> bytes:
    """1 GiB in all."""
    block = compress(fill * (MIB // len(fill)))
    return b"".join(
        compress(tar_header(f"{name}{number}", mib_each * MIB)) + block * mib_each
        for number in range(1024 // mib_each)
    )


def noise_before_bomb(compress: Compress) -> bytes:
    """The limit is passed only after all of the upload has been decompressed."""
    noise = compress(bytes(byte & 127 for byte in random.Random(0).randbytes(MIB)))
    return compress(tar_header("a", 54 * MIB)) + noise * 54 + compress(tar_header("b", GIB))


def repeated_header(name: str, kind: bytes = tarfile.REGTYPE) -> bytes:
    return gzip.compress(tar_header(name, 0, kind) * 1000) * 1000


UPLOADS: dict[str, Callable[[], bytes]] = {
    "honest zip, near all limits": honest,
    "honest zip of one small file": partial(zip_of, [("main.py", BOT)]),
    "zip bomb": partial(zip_bomb, zipfile.ZIP_DEFLATED),
    "zip bomb that claims 199 MiB": partial(zip_bomb, zipfile.ZIP_DEFLATED, 199 * MIB),
    "the same, with bzip2 inside": partial(zip_bomb, zipfile.ZIP_BZIP2, 199 * MIB),
    "zip of a million entries": million_entries,
    "tar.xz bomb, one file": partial(tar_bomb, lzma.compress, "a", 1024),
    "tar.xz bomb, many files": partial(tar_bomb, lzma.compress, "a", 1),
    "tar.xz bomb, hidden in .git": partial(tar_bomb, lzma.compress, ".git/a", 1),
    "tar.bz2 bomb, one file": partial(tar_bomb, bz2.compress, "a", 1024),
    "tar.bz2 bomb, many files": partial(tar_bomb, bz2.compress, "a", 1),
    "tar.bz2 bomb, hidden in .git": partial(tar_bomb, bz2.compress, ".git/a", 1),
    "the same, of a repeated pattern": partial(tar_bomb, bz2.compress, ".git/a", 1, PATTERN),
    "xz bomb, no tar": lambda: lzma.compress(b"a" * MIB) * 1024,
    "tar.gz of a million junk entries": partial(repeated_header, ".git/a"),
    "tar.gz of a million chained headers": partial(repeated_header, "a", tarfile.XHDTYPE),
    "tar.gz with a 1 GiB header": lambda: (
        gzip.compress(tar_header("a", GIB, tarfile.XHDTYPE)) + gzip.compress(b"1" * MIB) * 1024
    ),
    "tar.gz, 48 MiB of noise first": partial(noise_before_bomb, gzip.compress),
    "tar.xz, 48 MiB of noise first": partial(noise_before_bomb, lzma.compress),
    "tar.bz2, 48 MiB of noise first": partial(noise_before_bomb, bz2.compress),
}


def write_upload(label: str, path: Path) -> None:
    path.write_bytes(UPLOADS[label]())


def measure(path: Path) -> tuple[float, float, str]:
    start = time.process_time()
    try:
        unpack(path, path.with_name("bundle"))
        outcome = "accepted"
    except BundleError as error:
        outcome = str(error).partition(". ")[0]
    child = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() - start + child.ru_utime + child.ru_stime
    return seconds, child.ru_maxrss * (1 if sys.platform == "darwin" else 1024), outcome


def main() -> None:
    print(f"{'Upload':36} {'Seconds':>7} {'Ratio':>6} {'MiB':>5}  Outcome")
    baseline = None
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
        for label in UPLOADS:
            with tempfile.TemporaryDirectory() as scratch:
                path = Path(scratch, "upload")
                fresh.submit(write_upload, label, path).result()
                seconds, memory, outcome = fresh.submit(measure, path).result()
            baseline = baseline or seconds
            figures = f"{seconds:7.2f} {seconds / baseline:6.2f} {memory / MIB:5.0f}"
            print(f"{label:36} {figures}  {outcome[:70]}", flush=True)


if __name__ == "__main__":
    main()
