"""Builds uploads in memory. A name given as bytes goes into the archive as it is."""

import io
import os
import tarfile
import zipfile

BOT = b"import sys\n\nfor line in sys.stdin:\n    print(line)\n"
PROJECT = {
    "main.py": BOT,
    "helpers/__init__.py": b"",
    "helpers/cards.py": b"DOMAINS = 6\n",
    "data/weights.bin": b"\xef\xbb\xbf\x00\r\n\xff",
}


class RawName(zipfile.ZipInfo):
    def __init__(self, name, flags=0):
        super().__init__("placeholder")
        self.filename, self._raw, self._flags = repr(name), name, flags

    def _encodeFilenameFlags(self):  # noqa: N802
        return self._raw, self.flag_bits | self._flags


def _pairs(files):
    return files.items() if isinstance(files, dict) else files


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in _pairs(files):
            archive.writestr(RawName(name) if isinstance(name, bytes) else name, content, method)
    return out.getvalue()


def tarred(files, compression="", dialect=tarfile.PAX_FORMAT):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}", format=dialect) as archive:
        for name, content in _pairs(files):
            is_header = isinstance(name, tarfile.TarInfo)
            header = name if is_header else tarfile.TarInfo(os.fsdecode(name))
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return out.getvalue()


def tar_header(name, kind=tarfile.REGTYPE, size=0, target=""):
    header = tarfile.TarInfo(name)
    header.type, header.size, header.linkname = kind, size, target
    return header


def inside(folder, files):
    return {folder + name: content for name, content in files.items()}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read_folder(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
