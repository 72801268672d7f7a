import io
import itertools

import pytest

from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.unpacking import unpack_file

from .archives import zipped


@pytest.fixture
def upload(tmp_path):
    """Unpacks bytes, or a dictionary of files as a zip."""
    numbers = itertools.count()

    def upload(content, name="upload", **limits):
        data = content if isinstance(content, bytes) else zipped(content)
        into = tmp_path / f"bundle{next(numbers)}"
        return unpack_file(io.BytesIO(data), name, into, BundleLimits(**limits))

    return upload


@pytest.fixture
def refusal(upload, tmp_path):
    """The message that an upload is refused with. It must leave no file behind."""

    def refusal(content, name="upload", **limits):
        before = set(tmp_path.rglob("*"))
        with pytest.raises(BundleError) as caught:
            upload(content, name, **limits)
        assert not [path for path in set(tmp_path.rglob("*")) - before if path.parent != tmp_path]
        return str(caught.value)

    return refusal
