import bz2
import gzip
import io
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib

import pytest

from .archives import BOT, PROJECT, RawName, inside, read_folder, tar_header, tarred, zipped

LONG_FOLDER = "long folder name/" * 8
PACKERS = {
    "zip": zipped,
    "stored zip": lambda files: zipped(files, zipfile.ZIP_STORED),
    "bzip2 zip": lambda files: zipped(files, zipfile.ZIP_BZIP2),
    "lzma zip": lambda files: zipped(files, zipfile.ZIP_LZMA),
    "tar": tarred,
    "gnu tar": lambda files: tarred(files, dialect=tarfile.GNU_FORMAT),
    "ustar": lambda files: tarred(files, dialect=tarfile.USTAR_FORMAT),
    "tar.gz": lambda files: tarred(files, "gz"),
    "tar.bz2": lambda files: tarred(files, "bz2"),
    "tar.xz": lambda files: tarred(files, "xz"),
    "joined bzip2": lambda files: (
        bz2.compress(tarred(files)[:700]) + bz2.compress(tarred(files)[700:])
    ),
    "gzipped twice": lambda files: gzip.compress(tarred(files, "gz")),
    "gzipped zip": lambda files: gzip.compress(zipped(files)),
    "zip in a zip": lambda files: zipped({"report.pdf": b"%PDF-", "bot.zip": zipped(files)}),
    "tar in a zip": lambda files: zipped({"bot": tarred(files, "gz")}),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_an_archive_is_told_by_its_content(upload, packer):
    bundle = upload(PACKERS[packer](inside(LONG_FOLDER, PROJECT)), "bot.py")
    assert read_folder(bundle.folder) == PROJECT
    assert bundle.digest == upload(PROJECT).digest


@pytest.mark.parametrize("packer", ["zip", "lzma zip", "tar.gz", "tar.bz2", "tar.xz"])
def test_data_larger_than_a_chunk_arrives_whole(upload, packer):
    files = {"main.py": BOT, "table": bytes(range(256)) * 1024, "zeros": bytes(131072)}
    assert read_folder(upload(PACKERS[packer](files)).folder) == files


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_source_file_is_a_bot(upload, compress):
    assert read_folder(upload(compress(b"print(1)"), "bot.py.gz").folder) == {
        "main.py": b"print(1)"
    }


def test_zip64_is_read(upload, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 5)
    data = zipped(PROJECT)
    assert b"PK\6\6" in data
    assert read_folder(upload(data).folder) == PROJECT


def test_an_archive_beside_the_entry_is_data(upload):
    files = {"main.py": BOT, "model.zip": zipped({"main.js": b"1"})}
    assert read_folder(upload(files).folder) == files


@pytest.mark.parametrize("folder", ["./", "/", "C:\\Users\\me\\", "my bot\\", "a//b/./"])
def test_roots_drives_and_backslashes_are_only_folders(upload, folder):
    files = {(folder + name.replace("/", "\\")).encode(): data for name, data in PROJECT.items()}
    assert read_folder(upload([*files.items(), (b"data\\", b"")]).folder) == PROJECT


@pytest.mark.parametrize(
    ("packer", "name", "encoding"),
    [
        (zipped, "ボット/重み 表.txt", "utf-8"),
        (zipped, "ボット/重み 表.txt", "cp932"),
        (zipped, "表", "cp932"),  # its second byte is a backslash
        (zipped, "données/Größe.txt", "cp437"),
        (tarred, "ボット/重み 表.txt", "cp932"),
        (tarred, "données/Größe.txt", "cp1252"),
    ],
)
def test_names_are_read_in_the_encoding_they_were_written_in(upload, packer, name, encoding):
    bundle = upload(packer({"main.py": BOT, name.encode(encoding): b"1"}))
    assert read_folder(bundle.folder) == {"main.py": BOT, name: b"1"}


def test_a_name_may_falsely_claim_to_be_utf8(upload):
    bundle = upload({"main.py": BOT, RawName("重み".encode("cp932"), flags=0x800): b"1"})
    assert "重み" in read_folder(bundle.folder)


def test_a_unicode_path_field_beats_the_guess(upload):
    legacy = "веса".encode("cp866")
    header, field = RawName(legacy), struct.pack("<BI", 1, zlib.crc32(legacy)) + "веса".encode()
    header.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert "веса" in read_folder(upload({"main.py": BOT, header: b"1"}).folder)


def test_decomposed_names_from_macos_are_composed(upload):
    bundle = upload({"main.py": BOT, "テ\u3099ータ.txt": b"1"})
    assert "\u30c7ータ.txt" in read_folder(bundle.folder)


def test_a_file_packed_twice_counts_once(upload):
    again = tar_header("main.py", tarfile.LNKTYPE, target="main.py")
    data = tarred([("main.py", BOT), ("./main.py", BOT), (again, b"")])
    assert read_folder(upload(data).folder) == {"main.py": BOT}


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["a/b", "a\\b"], "a/b"),
        (["é", "e\u0301"], "é"),
        (["a", "a/b"], "a"),
    ],
)
def test_colliding_names_are_refused(refusal, names, shown):
    files = {"main.py": BOT, names[0]: b"1", names[1]: b"2"}
    assert f'both be named "{shown}"' in refusal(files)


@pytest.mark.parametrize("packer", ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz"])
def test_a_cut_off_archive_is_refused_wherever_it_ends(refusal, packer):
    data = PACKERS[packer](PROJECT)
    end = len(data.rstrip(b"\0")) if packer == "tar" else len(data)
    for length in (end // 3, end // 2, end - 9, end - 1):
        assert "cut off or damaged" in refusal(data[:length])


def test_a_flipped_bit_is_noticed_and_leaves_nothing(refusal):
    data = zipped(PROJECT, zipfile.ZIP_STORED).replace(b"DOMAINS = 6", b"DOMAINS = 7")
    assert '"helpers/cards.py" cannot be read' in refusal(data)


def test_an_encrypted_zip_is_refused(refusal):
    assert '"main.py" needs a password' in refusal({RawName(b"main.py", flags=1): BOT})


def test_an_unknown_zip_method_is_named(refusal):
    data = bytearray(zipped({"main.py": BOT}))
    data[data.index(b"PK\1\2") + 10] = 9
    assert "(number 9)" in refusal(bytes(data))


def test_a_sparse_tar_member_counts_at_its_whole_size(upload, refusal):
    def sparse(size):
        header = tarfile.TarInfo("table")
        header.pax_headers = {"GNU.sparse.map": "2,1", "GNU.sparse.size": str(size)}
        return tarred({"main.py": BOT, header: b"1"})

    assert read_folder(upload(sparse(4)).folder)["table"] == b"\0\x001\0"
    assert 'limit of 200 MiB, with "table"' in refusal(sparse(2**40))


def test_a_tar_with_a_spoilt_header_is_not_taken_to_end_there(refusal):
    data = tarred({"main.py": BOT, "table": b"1"}).replace(b"table", b"cable")
    assert "header cannot be read" in refusal(data)


@pytest.mark.parametrize(
    ("magic", "kind"),
    [(b"Rar!\x1a\7\1\0", "rar"), (b"7z\xbc\xaf\x27\x1c", "7z"), (b"\x28\xb5\x2f\xfd", "zstd")],
)
def test_other_archives_are_named_with_the_accepted_ones(refusal, magic, kind):
    for data in (magic + bytes(40), zipped({"bot.rar": magic + bytes(40)})):
        assert f"is a {kind} archive" in (message := refusal(data, "bot.zip"))
        assert "tar.gz" in message


def test_a_zip_written_to_a_pipe_is_read(upload):
    class Pipe(io.BytesIO):
        def seek(self, *_):
            raise OSError

    with zipfile.ZipFile(pipe := Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"sizes follow the data"
        archive.writestr("main.py", BOT)
    assert read_folder(upload(pipe.getvalue()).folder) == {"main.py": BOT}


def test_a_file_piped_into_zip_is_read(upload):
    header = zipfile.ZipInfo("-")
    header.external_attr = (stat.S_IFIFO | 0o600) << 16
    assert read_folder(upload({header: BOT}).folder) == {"main.py": BOT}
