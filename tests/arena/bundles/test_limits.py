import gzip
import lzma
import os
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile
import zlib

import pytest

from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.unpacking import unpack

from .archives import BOT, read_folder, tar_header, tarred, write_folder, zipped

MIB = 1024 * 1024
NOISE = random.Random(0).randbytes(MIB)


def test_the_upload_limit_holds_for_files_and_folders(refusal, tmp_path):
    files = {"main.py": BOT, "weights": NOISE}
    assert "upload limit of 1 MiB" in refusal(files, upload_mib=1)
    assert "upload limit of 1 MiB" in refusal(gzip.compress(BOT * MIB), upload_mib=1)
    with pytest.raises(BundleError, match="upload limit of 1 MiB"):
        unpack(write_folder(tmp_path / "a", files), tmp_path / "out", BundleLimits(upload_mib=1))
    roomy = write_folder(tmp_path / "b", {"main.py": BOT, "weights": bytes(2 * MIB)})
    assert unpack(roomy, tmp_path / "out", BundleLimits(upload_mib=1)).entry == "main.py"


@pytest.mark.parametrize("packer", [zipped, tarred])
def test_the_unpacked_limit_is_exact_and_ignores_junk(upload, refusal, packer):
    files = {"main.py": BOT, "table": bytes(MIB - len(BOT)), ".venv/big": bytes(MIB // 2)}
    assert upload(packer(files), unpacked_mib=1).entry == "main.py"
    files["table"] += b"1"
    assert 'limit of 1 MiB, with "table"' in refusal(packer(files), unpacked_mib=1)


@pytest.mark.parametrize("packer", [zipped, tarred])
def test_the_file_limit_is_exact_and_ignores_junk(upload, refusal, packer):
    files = {"main.py": BOT, "data/a": b"", "env/pyvenv.cfg": b""}
    files |= {f"env/bin/{number}": b"" for number in range(50)}
    assert upload(packer(files), files=2).entry == "main.py"
    assert 'limit of 2 files, with "data/"' in refusal(packer(files | {"data/b": b""}), files=2)


def test_source_that_grows_in_conversion_counts_at_its_new_size(refusal):
    assert "limit of 1 MiB" in refusal({"main.py": b"#" + b"\x80 " * 400_000}, unpacked_mib=1)


def test_a_tar_is_refused_on_its_header_alone(refusal):
    for name in ("table", ".git/pack"):
        header = tar_header(name, size=10 * 1024 * MIB).tobuf(tarfile.GNU_FORMAT)
        assert "limit of 200 MiB" in refusal(header)


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_huge_or_endless_tar_headers_are_refused(refusal, kind):
    # Newer Pythons read such a header in pieces, and so meet the end of the file first.
    reason = refusal(tar_header("x", kind, 1024 * MIB).tobuf())
    assert "too much memory" in reason or "cut off" in reason
    assert "damaged" in refusal(tar_header("x", kind).tobuf() * 10_001, files=10)


def test_a_tar_is_not_read_far_past_its_end(refusal):
    assert "goes on after its end" in refusal(tarred({"main.py": BOT}) + bytes(5 * MIB))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_understates_a_size_is_stopped_in_little_memory(refusal, method):
    data = bytearray(zipped({"main.py": BOT, "table": bytes(16 * MIB)}, method))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 10)
    tracemalloc.start()
    try:
        assert '"table" cannot be read' in refusal(bytes(data))
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
    finally:
        tracemalloc.stop()


def repeat_directory(data, times):
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    ending = struct.pack("<4s8xIIH", b"PK\5\6", (end - start) * times, start, 0)
    return data[:start] + data[start:end] * times + ending


def test_a_zip_directory_is_counted_whatever_its_end_record_says(refusal):
    data = repeat_directory(zipped({"a": b""}, zipfile.ZIP_STORED), 2001)
    assert "limit of 10 files" in refusal(data, files=10)


def test_zip_members_may_not_share_their_data(refusal):
    assert "overlap" in refusal(repeat_directory(zipped({"main.py": NOISE[:5000]}), 3))


def test_an_xz_file_may_not_ask_for_a_huge_dictionary(refusal):
    data = bytearray(lzma.compress(BOT))
    data[16] = 38  # 2 GiB
    data[20:24] = zlib.crc32(data[12:20]).to_bytes(4, "little")
    assert "too much memory" in refusal(bytes(data))


def test_one_compressed_file_is_not_unpacked_past_the_limits(refusal):
    assert "limit of 1 MiB" in refusal(gzip.compress(BOT * MIB), unpacked_mib=1)


def test_archives_are_not_opened_without_end(refusal):
    data = zipped({"main.py": BOT})
    for _ in range(3):
        data = zipped({"bot.zip": data})
    assert "inside other archives" in refusal(data)


def test_folders_are_limited_too(refusal):
    files = {f"{number}/{'a/' * 30}b": b"" for number in range(40)}
    assert "1,000 folders" in refusal(files | {"main.py": BOT}, files=100)


@pytest.mark.parametrize("packer", [zipped, tarred])
@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "..\\escaped"])
def test_no_path_leads_outside(refusal, tmp_path, packer, name):
    assert "leads outside" in refusal(packer({"main.py": BOT, name: b"1"}))
    assert not (tmp_path / "escaped").exists()


def test_an_absolute_path_stays_inside(upload, tmp_path):
    target = tmp_path / "escaped"
    bundle = upload(tarred({"main.py": BOT, str(target): b"1"}))
    assert not target.exists()
    assert str(target)[1:] in read_folder(bundle.folder)


@pytest.mark.parametrize(
    "name", ["a" * 256, "あ" * 86, "a/" * 32 + "b", ("a" * 200 + "/") * 4 + "b"]
)
def test_overlong_paths_are_refused_briefly(refusal, name):
    assert "too long" in (message := refusal({"main.py": BOT, name: b""}))
    assert len(message) < 250


@pytest.mark.parametrize(
    "kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.BLKTYPE, tarfile.FIFOTYPE]
)
def test_tar_links_and_devices_are_refused(refusal, tmp_path, kind):
    link = tar_header("out", kind, target=str(tmp_path))
    message = refusal(tarred({"main.py": BOT, link: b"", "out/escaped": b"1"}))
    assert 'Links and devices are not accepted: found "out"' in message
    assert not (tmp_path / "escaped").exists()


def test_a_zip_link_is_refused(refusal):
    link = zipfile.ZipInfo("main.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert 'not accepted: found "main.py"' in refusal({link: b"../secret"})


def test_links_and_pipes_in_a_folder_are_not_followed(tmp_path):
    secrets = write_folder(tmp_path / "secrets", {"key": b"1"})
    folder = write_folder(tmp_path / "bot", {"main.py": BOT})
    (folder / "all").symlink_to(secrets)
    (folder / "key").symlink_to(secrets / "key")
    os.mkfifo(folder / "pipe")
    with pytest.raises(BundleError, match='found "all", "key", "pipe"'):
        unpack(folder, tmp_path / "out")
    with pytest.raises(BundleError, match="cannot be read"):
        unpack(folder / "pipe", tmp_path / "out")


def test_names_in_messages_are_safe_to_print_and_store(refusal):
    assert '"a\\x1b[2J\\x00"' in refusal({"main.py": BOT, b"a\x1b[2J\0": b""})
    assert '"\\ud800\\u202e\\n"' in refusal(b"", "\ud800\u202e\n")
