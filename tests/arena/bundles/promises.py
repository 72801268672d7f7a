"""What must hold for any upload at all. The property tests and the fuzzer share it."""

import io
import tempfile
import unicodedata
from pathlib import Path

from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.packing import pack
from arena.bundles.unpacking import unpack_file

LIMITS = BundleLimits(upload_mib=2, unpacked_mib=1, files=20)


def check_upload(data, name="upload"):
    """The digest, or None if the upload is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        into = Path(scratch, "guard", "bundle")
        into.mkdir(parents=True)
        try:
            bundle = unpack_file(io.BytesIO(data), name, into, LIMITS)
        except BundleError as error:
            message = str(error)
        else:
            _check_bundle(bundle, Path(scratch, "again"))
            assert list(into.parent.iterdir()) == [into]
            return bundle.digest
        assert _is_safe(message)
        assert list(into.parent.rglob("*")) == [into]
        return None


def _is_safe(text):
    return {"Cc", "Cs"}.isdisjoint(map(unicodedata.category, text))


def _check_bundle(bundle, spare):
    paths = list(bundle.folder.rglob("*"))
    assert not any(path.is_symlink() for path in paths)
    files = [path for path in paths if not path.is_dir()]
    assert len(files) <= LIMITS.files
    assert sum(path.stat().st_size for path in files) <= LIMITS.unpacked_mib * 1024 * 1024
    assert bundle.folder / bundle.entry in files
    assert all(map(_is_safe, bundle.notes))

    pack(bundle, packed := io.BytesIO())
    again = unpack_file(packed, "again.zip", spare, LIMITS)
    assert (again.runtime, again.entry, again.digest) == (
        bundle.runtime,
        bundle.entry,
        bundle.digest,
    )
